#pragma once

#include "heap.hpp"

namespace r2::detail {

/// The heap behind `malloc`, with at least the frame's own memory in it.
Heap& program_heap() noexcept;

} // namespace r2::detail
