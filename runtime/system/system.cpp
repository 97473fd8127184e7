#include <algorithm>
#include <cstdio>
#include <r2/abi.hpp>
#include <r2/console.hpp>
#include <r2/detail/exit_hook.hpp>
#include <r2/system.hpp>

#include "../core/retry.hpp"
#include "../core/try.hpp"

namespace r2::system {
namespace {

using r2::detail::retry_while_locked;

void prepare_for_power_loss() {
    static_cast<void>(std::fflush(nullptr));
    r2::detail::ExitHook::run_all();
    console::flush();
}

} // namespace

Result<Info> info() {
    const abi::SysInfo raw = R2_TRY(retry_while_locked(abi::sysinfo_read));
    return Info{.host_name = std::string(raw.system_name_view()),
                .user = std::string(raw.system_user_view()),
                .directory = std::string(raw.system_path_view()),
                .kernel_version = std::string(raw.system_version_view()),
                .abi_level = abi::level(),
                .uptime = std::chrono::seconds(raw.system_uptime),
                .address = raw.ip_addr};
}

Result<> set_address(Address address) {
    abi::SysInfo request{};
    request.ip_addr = address;
    return retry_while_locked([&]() -> abi::Result<void> {
        if (const auto set = abi::sysinfo_set_ip(request); !set) {
            return set;
        }
        // Level 1 reports success when it was too busy to act.
        const auto stored = abi::sysinfo_read();
        if (!stored || stored->ip_addr != address) {
            return std::unexpected(stored ? abi::Error::busy : stored.error());
        }
        return {};
    });
}

Result<> set_user(std::string_view name) {
    abi::SysInfo request{};
    const bool is_word = std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~'; });
    if (name.empty() || name.size() >= request.system_user.size() || !is_word) {
        return fail(std::errc::invalid_argument);
    }
    std::ranges::copy(name, request.system_user.begin());
    return retry_while_locked([&] { return abi::sysinfo_set_user(request); });
}

std::error_code power_off() {
    if (!abi::has_power()) {
        return abi::Error::invalid_syscall;
    }
    prepare_for_power_loss();
    return abi::power_off();
}

std::error_code restart() {
    if (!abi::has_power()) {
        return abi::Error::invalid_syscall;
    }
    prepare_for_power_loss();
    return abi::power_restart();
}

} // namespace r2::system
