#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "posix.hpp"

namespace r2run::sim {

/// COM1. Like QEMU's, it ignores the baud rate and loses no input. Unconnected, it is silent.
class SerialPort {
public:
    explicit SerialPort(const std::optional<std::string>& far_end);

    [[nodiscard]] std::optional<std::byte> read();

    /// What the far end has no room for waits for flush().
    void write(std::span<const std::byte> bytes);

    /// Frames a packet as RFC 1055 says. One that outgrows the kernel's buffer is dropped.
    void write_slip(std::span<const std::byte> packet);

    void flush();
    [[nodiscard]] bool has_backlog() const { return !backlog_.empty(); }

private:
    Fd line_;
    Bytes backlog_;
};

} // namespace r2run::sim
