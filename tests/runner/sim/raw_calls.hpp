#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <r2/abi.hpp>

/// The kernel without the wrappers' checks, which would keep from it the very calls that these tests are
/// about.
namespace sim_test {

namespace abi = r2::abi;
namespace number = r2::abi::raw::number;
using abi::Word;

inline constexpr Word ok = 0;
inline constexpr Word busy = 0xfa;
inline constexpr Word not_implemented = 0xfb;
inline constexpr Word invalid_input = 0xfc;
inline constexpr Word filesystem_error = 0xfd;
inline constexpr Word not_found = 0xfe;
inline constexpr Word no_such_call = 0xff;
inline constexpr Word all_ones = ~Word{0};

template <class... Arguments>
Word call(Word call_number, Arguments... arguments) {
    return abi::raw::trap(call_number, abi::raw::word(arguments)...);
}

/// Picks what this kernel's level should give.
template <class T>
T by_level(T first, T second, T third) {
    return std::array{first, second, third}.at(static_cast<std::size_t>(abi::level() - 1));
}

inline void pause_for(Word milliseconds) {
    const Word end = abi::ticks() + milliseconds;
    abi::sleep(
        milliseconds); // Once only: the real kernel drops a frame if its tick finds this call's lock taken.
    while (abi::ticks() < end) {
    }
}

/// Waits far longer than a loaded host needs.
template <class Condition>
bool eventually(Condition holds) {
    const Word end = abi::ticks() + 60'000;
    while (!holds()) {
        if (abi::ticks() > end) {
            return false;
        }
        pause_for(1);
    }
    return true;
}

inline std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

} // namespace sim_test
