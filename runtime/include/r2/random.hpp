#pragma once

#include <cstdint>

namespace r2 {

/// A seed that differs from call to call and from run to run, on any CPU.
///
/// Without RDRAND it comes from clocks, so it is no secret. For keys use `getentropy`, which then fails.
[[nodiscard]] std::uint64_t random_seed() noexcept;

} // namespace r2
