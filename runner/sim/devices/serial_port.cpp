#include "sim/devices/serial_port.hpp"

#include <unistd.h>

#include <cerrno>

#include "net/serial.hpp"

namespace r2run::sim {

SerialPort::SerialPort(const std::optional<std::string>& far_end)
    : line_(far_end ? net::open_serial(*far_end) : Fd()) {}

std::optional<std::byte> SerialPort::read() {
    std::byte byte{};
    return line_ && ::read(line_.get(), &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

void SerialPort::write(std::span<const std::byte> bytes) {
    backlog_.insert(backlog_.end(), bytes.begin(), bytes.end());
    flush();
}

void SerialPort::write_slip(std::span<const std::byte> packet) {
    constexpr std::size_t buffer_size = 4096;
    constexpr std::byte end{0xc0};
    constexpr std::byte escape{0xdb};
    constexpr std::byte escaped_end{0xdc};
    constexpr std::byte escaped_escape{0xdd};

    Bytes encoded{end};
    for (const std::byte byte : packet) {
        if (byte == end || byte == escape) {
            encoded.push_back(escape);
            encoded.push_back(byte == end ? escaped_end : escaped_escape);
        } else {
            encoded.push_back(byte);
        }
    }
    encoded.push_back(end);
    if (encoded.size() <= buffer_size) {
        write(encoded);
    }
}

void SerialPort::flush() {
    if (backlog_.empty()) {
        return;
    }
    if (const auto count = ::write(line_.get(), backlog_.data(), backlog_.size()); count >= 0) {
        backlog_.erase(backlog_.begin(), backlog_.begin() + count);
    } else if (errno != EAGAIN && errno != EINTR) {
        backlog_.clear(); // Nobody listens.
    }
}

} // namespace r2run::sim
