#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <string>

#include "sim/calls/call_group.hpp"
#include "sim/harness.hpp"

namespace r2run::sim {

/// The machine's settings, its time and its power.
class SystemCalls : public CallGroup {
public:
    using CallGroup::CallGroup;

    /// Leaves the rest of each text field as it was, like the kernel.
    Result<void> sysinfo_read(abi::SysInfo& info) override {
        const MountTable& mounts = system().files.table();
        put_text(info.system_name, "rourex");
        put_text(info.system_user, user_ + std::string(profile().terminates_user ? 1 : 0, '\0'));
        put_text(info.system_path,
                 mounts.working_path() + std::string(profile().terminates_path ? 1 : 0, '\0'));
        put_text(info.system_version, "v0.11.4");
        info.system_path_cluster = mounts.working_cluster();
        info.system_uptime = static_cast<std::uint32_t>(system().ticker.uptime() / std::chrono::seconds(1));
        info.ip_addr = system().network.config().ip;
        return {};
    }

    Result<void> sysinfo_set_ip(const abi::SysInfo& info) override {
        system().network.config().ip = info.ip_addr;
        return {};
    }

    Result<void> sysinfo_set_user(const abi::SysInfo& info) override {
        const std::string_view user = info.system_user_view();
        const bool is_one_word = std::ranges::all_of(user, [](char c) { return c > ' ' && c <= '~'; });
        if (user.empty() || user.size() == info.system_user.size() || !is_one_word) {
            return fail(Error::invalid_input);
        }
        user_ = user;
        return {};
    }

    Result<void> rtc_read(abi::Rtc& time) override {
        const std::time_t now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
        std::tm utc{};
        gmtime_r(&now, &utc);
        time = {.seconds = static_cast<std::uint8_t>(utc.tm_sec),
                .minutes = static_cast<std::uint8_t>(utc.tm_min),
                .hours = static_cast<std::uint8_t>(utc.tm_hour),
                .day = static_cast<std::uint8_t>(utc.tm_mday),
                .month = static_cast<std::uint8_t>(utc.tm_mon + 1),
                .year = static_cast<std::uint16_t>(utc.tm_year + 1900)};
        return {};
    }

    Result<Word> ticks() override { return static_cast<Word>(system().ticker.uptime().count()); }

    void sleep(std::uint64_t milliseconds) override {
        if (!harness::deliver_input(caller(), system().memory) && milliseconds > 0) {
            system().scheduler.block(system().ticker.after(milliseconds));
        }
    }

    Result<void> power_restart() override {
        report("the program has restarted the machine");
        return power_off();
    }

    Result<void> power_off() override {
        system().exit_code = 0;
        system().has_exited = true;
        return {};
    }

private:
    std::string user_ = "root";
};

} // namespace r2run::sim
