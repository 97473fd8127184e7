#include "sim/net/card.hpp"

#include <sys/socket.h>
#include <zlib.h>

#include <algorithm>
#include <array>

namespace r2run::sim {
namespace {

constexpr std::size_t shortest_frame = 60;
constexpr std::size_t fcs_size = 4;

} // namespace

void Card::start() {
    while (!started_ && recv(cable_, nullptr, 0, MSG_DONTWAIT) >= 0) {
    }
    started_ = true;
}

void Card::send(Frame frame) {
    if (!started_) {
        return;
    }
    std::array<std::byte, shortest_frame> padded{};
    if (frame.size() < padded.size()) {
        std::ranges::copy(frame, padded.begin());
        frame = padded;
    }
    ::send(cable_, frame.data(), frame.size(), MSG_NOSIGNAL); // A card reports no errors.
    ++totals_.tx_frames;
    totals_.tx_bytes += frame.size();
}

std::optional<Bytes> Card::receive() {
    std::array<std::byte, abi::receive_buffer_size - fcs_size> buffer{};
    const auto received = started_ ? recv(cable_, buffer.data(), buffer.size(), MSG_DONTWAIT) : 0;
    if (received <= 0) {
        return std::nullopt;
    }
    const std::size_t size = std::max(static_cast<std::size_t>(received), shortest_frame);
    ++totals_.rx_frames;
    totals_.rx_bytes += size;

    Bytes frame(size + fcs_size);
    if (fits_in_ring(frame.size())) {
        std::copy_n(buffer.begin(), size, frame.begin());
        const auto fcs = crc32_z(0, reinterpret_cast<const Bytef*>(buffer.data()), size);
        poke(frame, size, static_cast<std::uint32_t>(fcs));
    }
    return frame;
}

bool Card::fits_in_ring(std::size_t size) {
    constexpr std::size_t ring_size = 8192;
    constexpr std::size_t overhang = 16 + 1500;
    constexpr std::size_t header_size = 4;
    const std::size_t end = ring_offset_ + header_size + size;
    ring_offset_ = (end + 3) / 4 * 4 % ring_size;
    return !has_short_ring_ || end <= ring_size + overhang;
}

} // namespace r2run::sim
