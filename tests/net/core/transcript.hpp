#pragma once

#include <string>

#include <r2/net/tcp_socket.hpp>

namespace r2::net::test {

struct Setup {
    TcpOptions tcp{};
    std::uint16_t mtu = 1500;
    std::uint16_t max_window_segments = 0;
};

/// Plays a timed conversation with one TCP socket, in virtual time. Each line starts with its millisecond:
///
///     10 < P. 1:101 ack 1 win 8000 sack 5:9   a segment arrives; flags are S F R P, and "." for ACK
///     10 > . 1 ack 101                        this one must leave, just then; only the given fields count
///     20 write 300                            a call, and after it perhaps the result that it must have
///
/// A segment that leaves without a line of its own is a failure. Sequence numbers count from each side's SYN.
/// Every payload is checked. The transcript is played three times: once as it comes, and with both sides'
/// numbers about to pass 2^31 and 2^32.
void play(const std::string& transcript, const Setup& setup = {});

/// The usual handshake. After it the round trip is 10 ms, the tail-loss probe waits 32 ms (45 more for a lone
/// segment), and the retransmission time-out is 210 ms.
inline std::string opened(const std::string& peer_options = "mss 1000 sackok yes") {
    return R"(
         0 connect
         0 > S 0
        10 < S. 0 ack 1 )" +
           peer_options + R"(
        10 > . 1 ack 1
    )";
}

/// Lines for full segments of 1000 bytes, from number `first` to `last`, counted from 0.
inline std::string segments(const std::string& time_and_direction, int first, int last) {
    std::string lines;
    for (int index = first; index <= last; ++index) {
        lines += '\n' + time_and_direction + " . " + std::to_string(index * 1000 + 1) + ':' +
                 std::to_string(index * 1000 + 1001) + " ack 1";
    }
    return lines + '\n';
}

} // namespace r2::net::test
