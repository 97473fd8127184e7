#pragma once

#include <string>

#include "posix.hpp"

namespace r2run::net {

/// Opens the far end of COM1 as a non-blocking byte stream, for read() and write(). `where` is `tcp:PORT`
/// (a listener on the host's loopback address), or the path of a listening Unix socket or of a terminal.
/// r2run ignores SIGPIPE, so a closed peer shows as an error or as end of file.
[[nodiscard]] Fd open_serial(const std::string& where);

} // namespace r2run::net
