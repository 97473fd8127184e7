#include <r2/random.hpp>

#include <cpuid.h>
#include <unistd.h>
#include <x86intrin.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <optional>

namespace {

bool has_rdrand() {
    // A hypervisor makes CPUID slow.
    static const bool present = [] {
        unsigned eax = 0;
        unsigned ebx = 0;
        unsigned ecx = 0;
        unsigned edx = 0;
        return __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_RDRND) != 0;
    }();
    return present;
}

[[gnu::target("rdrnd")]] std::optional<std::uint64_t> hardware_random() {
    // Intel's DRNG guide asks for ten tries. Some AMD CPUs report success with all ones after a suspend.
    for (int attempt = 0; attempt < 10 && has_rdrand(); ++attempt) {
        unsigned long long value = 0;
        if (_rdrand64_step(&value) != 0 && value != ~0ULL) {
            return value;
        }
    }
    return std::nullopt;
}

// One step of SplitMix64 (Steele et al., 2014): every input bit reaches every output bit.
std::uint64_t mix(std::uint64_t value) {
    value += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

} // namespace

std::uint64_t r2::random_seed() noexcept {
    if (const auto value = hardware_random()) {
        return *value;
    }
    // The date tells boots apart, and the cycle counter runs within one.
    static auto state = static_cast<std::uint64_t>(std::time(nullptr));
    state = mix(mix(state) ^ __rdtsc());
    return state;
}

extern "C" int getentropy(void* buffer, std::size_t size) {
    constexpr std::size_t posix_limit = 256;
    if (size > posix_limit) {
        errno = EIO;
        return -1;
    }
    for (std::size_t done = 0; done < size; done += sizeof(std::uint64_t)) {
        const auto value = hardware_random();
        if (!value) {
            errno = ENOSYS;
            return -1;
        }
        std::memcpy(static_cast<std::byte*>(buffer) + done, &*value, std::min(sizeof *value, size - done));
    }
    return 0;
}
