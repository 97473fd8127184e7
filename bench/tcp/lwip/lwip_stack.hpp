#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

struct pbuf;
struct tcp_pcb;

/// lwIP behind as little as a benchmark needs. It is 10.3.4.2, and its peer is 10.3.4.1.
namespace lwip {

using Transmit = void (*)(std::span<const std::byte> frame);

void start(const std::array<std::uint8_t, 6>& mac, Transmit transmit);

/// Where the next frame is to be put, so that lwIP has it without a copy. Empty if its pool is.
std::span<std::byte> frame_buffer();
void receive(std::size_t size);

void run_timers(std::uint32_t milliseconds);

/// Copies what arrives to a buffer, as a program's `read` would, and counts it.
class Connection {
public:
    void connect(std::uint16_t port);

    /// Queues as much of `data` as fits, and counts it.
    std::size_t write(std::span<const std::byte> data);
    void flush();

    [[nodiscard]] bool has_ended() const { return pcb_ == nullptr; }
    [[nodiscard]] std::size_t received() const { return received_; }

private:
    void take(pbuf* data);

    tcp_pcb* pcb_ = nullptr;
    std::size_t received_ = 0;
};

} // namespace lwip
