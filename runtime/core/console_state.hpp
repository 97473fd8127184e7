#pragma once

namespace r2::detail {

/// Set once stdio has a buffer for the console, whose text must come out before anything written later.
inline void (*flush_stdout)() = nullptr;

} // namespace r2::detail
