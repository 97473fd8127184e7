#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

#include <r2/net/datagram_socket.hpp>
#include <r2/net/tcp_socket.hpp>

#include "wire/ethernet.hpp"
#include "wire/tcp.hpp"

namespace r2::net::test {

using Buffer = std::vector<std::byte>;
using wire::Bytes;

/// Part of an endless stream in which a misplaced piece cannot go unnoticed.
inline Bytes stream_bytes(std::size_t offset, std::size_t size) {
    constexpr std::size_t period = 100'003;
    static const Buffer table = [] {
        Buffer bytes(3 * period);
        for (std::size_t index = 0; index != bytes.size(); ++index) {
            const std::uint64_t position = index % period;
            bytes[index] = static_cast<std::byte>(position * position * 0x9e3779b97f4a7c15U >> 56U);
        }
        return bytes;
    }();
    return std::span{table}.subspan(offset % period, size);
}

inline bool same_bytes(Bytes a, Bytes b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

/// The settings of machine number `id` on 10.0.0.0/24.
inline InterfaceOptions machine(std::uint8_t id, Medium medium = Medium::ethernet) {
    return {.medium = medium,
            .mac = {{2, 0, 0, 0, 0, id}},
            .ipv4 = {.address = {10, 0, 0, id}, .netmask = {255, 255, 255, 0}},
            .seed = {id, 1}};
}

/// An interface, and the frames that it has sent.
class Host final : public FrameSink {
public:
    explicit Host(const InterfaceOptions& options) : interface(Interface::open(*this, options).value()) {}

    void transmit(Bytes frame) override { sent.emplace_back(frame.begin(), frame.end()); }

    Buffer take() {
        Buffer frame = std::move(sent.at(0));
        sent.pop_front();
        return frame;
    }

    std::deque<Buffer> sent;
    std::optional<Interface> interface;
};

inline Buffer ip_packet(const wire::Ipv4Header& header, Bytes head, Bytes body = {}) {
    Buffer packet(wire::Ipv4Header::size);
    header.emit(packet.data(), head.size() + body.size());
    packet.insert(packet.end(), head.begin(), head.end());
    packet.insert(packet.end(), body.begin(), body.end());
    return packet;
}

inline Buffer tcp_packet(Ipv4Address from, Ipv4Address to, const wire::TcpSegment& segment) {
    const wire::Ipv4Header header{from, to, wire::Protocol::tcp};
    Buffer head(wire::TcpSegment::header_size + segment.options.size());
    segment.emit(head.data(), header, wire::sum(segment.payload));
    return ip_packet(header, head, segment.payload);
}

inline Buffer ethernet_frame(const wire::EthernetHeader& header, Bytes payload) {
    Buffer frame(wire::EthernetHeader::size);
    header.emit(frame.data());
    frame.insert(frame.end(), payload.begin(), payload.end());
    return frame;
}

/// One end of a transfer: writes a stream and then closes it, and checks the stream that it reads.
struct Transfer {
    TcpSocket socket;
    std::size_t to_write = 0;
    std::size_t written = 0;
    std::size_t received = 0;
    bool has_ended = false;
    bool is_intact = true;
    std::error_code error{};

    /// Both return whether they got anywhere.
    bool write(std::size_t at_most = 100'000) {
        const Result<std::size_t> count =
            socket.write(stream_bytes(written, std::min(at_most, to_write - written)));
        written += count.value_or(0);
        if (written == to_write) {
            socket.shutdown();
        }
        return count.value_or(0) != 0;
    }

    bool read(std::size_t at_most = 100'000) {
        static Buffer buffer(100'000);
        const Result<std::size_t> count = socket.read(std::span{buffer}.first(at_most));
        if (!count) {
            error = count.error() == Error::would_block ? std::error_code{} : count.error();
            return false;
        }
        is_intact = is_intact && same_bytes(std::span{buffer}.first(*count), stream_bytes(received, *count));
        received += *count;
        has_ended = *count == 0;
        return !has_ended;
    }

    void pump() {
        while (read()) {
        }
        while (write()) {
        }
    }

    [[nodiscard]] bool is_done() const {
        return error || (has_ended && written == to_write && socket.flushed());
    }
};

} // namespace r2::net::test
