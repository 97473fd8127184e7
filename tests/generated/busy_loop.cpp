// Retries a busy call while more values are live than registers can hold, on a kernel that overwrites R9 and
// RCX. test_headers.py builds it with each compiler and optimisation level. It exits with 0 if nothing was
// lost.

#include "scripted_kernel.hpp"

#include <r2/abi.hpp>

namespace {

constexpr std::uint64_t pid = 0x1234;
constexpr int busy_answers = 50;

template <class Call, std::size_t... Index>
[[gnu::noinline]] std::uint64_t mix_while_busy(std::uint64_t seed, Call is_busy,
                                               std::index_sequence<Index...> /*all*/) {
    std::array values{(seed * (Index + 3))...};
    while (is_busy())
        ((values[Index] = (values[Index] * 31) + values[(Index + 1) % sizeof...(Index)]), ...);
    return (values[Index] ^ ...);
}

} // namespace

int main(int argc, char** /*argv*/) {
    const auto seed = static_cast<std::uint64_t>(argc);
    constexpr std::make_index_sequence<13> live_values;
    int left = busy_answers;
    const auto expected = mix_while_busy(seed, [&left] { return left-- > 0; }, live_values);

    bool is_intact = true;
    left = busy_answers;
    const ScriptedKernel kernel([&](const Trap& trap) {
        is_intact = is_intact && trap == Trap{.rax = 0x42, .rdi = 0, .rsi = pid, .rcx = 0};
        return left-- > 0 ? 0xfaU : 0U;
    });
    const auto actual =
        mix_while_busy(seed, [] { return !r2::abi::desktop_relaunch_request(pid); }, live_values);
    return is_intact && actual == expected ? 0 : 1;
}
