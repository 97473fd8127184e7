#pragma once

#include <cstddef>
#include <r2/abi.hpp>
#include <r2/process.hpp>
#include <span>

namespace r2::process::detail {

struct Launch {
    abi::CStr name;
    abi::CStr command_line;

    /// Memory that the loader may overwrite, and a place to keep it meanwhile. Both are empty on level 3.
    std::span<std::byte> endangered;
    std::span<std::byte> backup;

    bool wait = false;

    abi::Result<Id> id = std::unexpected(abi::Error::failed);
    abi::Result<Ending> ending = std::unexpected(abi::Error::failed);
};

/// Calls the loader, undoes its damage and, if asked, waits for the child; all without an SSE or x87
/// register.
///
/// `launch`, its strings and this function's code must lie outside `endangered`.
void perform(Launch& launch) noexcept;

} // namespace r2::process::detail
