#include <algorithm>

#include "scenarios.hpp"

namespace sim_test {
namespace {

using Address = std::array<std::uint8_t, 4>;
using Frame = std::array<std::uint8_t, 2048>;

constexpr std::size_t ip_start = 14;
constexpr std::size_t icmp_start = 34;

void put_word(Frame& frame, std::size_t offset, std::size_t value) {
    frame.at(offset) = static_cast<std::uint8_t>(value >> 8);
    frame.at(offset + 1) = static_cast<std::uint8_t>(value);
}

std::size_t checksum(const Frame& frame, std::size_t start, std::size_t end) {
    std::size_t sum = 0;
    for (std::size_t i = start; i < end; ++i) {
        sum += i % 2 == 0 ? frame.at(i) << 8U : frame.at(i);
    }
    return 0xffff - (sum % 0xffff);
}

Frame echo(Address from, Address to, std::uint8_t type, std::size_t identifier, std::size_t size) {
    Frame frame{0x52, 0x55, 10,   0, 2, 2, 0x52, 0x54, 0, 0x12, 0x34, 0x56,
                0x08, 0,    0x45, 0, 0, 0, 0,    0,    0, 0,    64,   1};
    put_word(frame, ip_start + 2, size - ip_start);
    std::ranges::copy(to, std::ranges::copy(from, &frame[ip_start + 12]).out);
    put_word(frame, ip_start + 10, checksum(frame, ip_start, icmp_start));
    frame[icmp_start] = type;
    put_word(frame, icmp_start + 4, identifier);
    put_word(frame, icmp_start + 2, checksum(frame, icmp_start, size));
    return frame;
}

std::size_t receive(Frame& frame) {
    Word size = 0;
    eventually([&] { return (size = call(number::receive_poll, 0, frame.data())) != 0; });
    return size;
}

/// Pings the gateway until the card's ring is at offset 8188, then twice at full size.
void fill_ring(Arguments /*arguments*/) {
    constexpr std::size_t overhead = 8; // The ring's header and the check sequence.
    call(number::net_register, 0);
    Frame frame{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x52, 0x54, 0,    0x12, 0x34, 0x56, 0x08, 0x06,
                0,    1,    8,    0,    6,    4,    0,    1,    0x52, 0x54, 0,    0x12, 0x34, 0x56,
                10,   0,    2,    15,   0,    0,    0,    0,    0,    0,    10,   0,    2,    2};
    call(number::send_ethernet, 4, frame.data());
    const std::size_t used = (receive(frame) + 4 + 3) / 4 * 4;

    const auto ping = [&](std::size_t size) -> Word {
        call(number::send_ethernet, 4, echo({10, 0, 2, 15}, {10, 0, 2, 2}, 8, 1, size).data());
        return receive(frame) == size + 4 && frame[ip_start] == 0x45 ? 1 : 0;
    };
    Word answered = ping(8188 - used - (5 * 1400) - overhead);
    for (int i = 0; i < 5; ++i) {
        answered += ping(1400 - overhead);
    }
    show("before", answered);
    show("at_the_end", ping(1514));
    show("after", ping(1514));
}

constexpr Address tunnel_address{10, 9, 0, 1};
constexpr Address far_address{10, 9, 0, 7};

void ping_through_tunnel(Arguments /*arguments*/) {
    abi::TunnelProbe probe{};
    probe.target = far_address;
    show("claim", call(number::tunnel_claim_probe, 4, &probe, 0));
    Frame frame = echo(probe.local, probe.target, 8, probe.id, 60);
    call(number::send_ethernet, 4, frame.data());
    show("reply_size", receive(frame));
    call(number::kill, 4);
}

/// Answers a child's ping, first with the wrong identifier. The child ends the run.
void own_tunnel(Arguments /*arguments*/) {
    abi::TunnelConfig config{};
    config.local = tunnel_address;
    config.port = 51820;
    config.mtu = 1420;
    config.count = 1;
    call(number::tunnel_attach, 1, &config, 0);
    call(number::run_elf, "sim_scen", "child tunnel_ping");

    Frame request{};
    receive(request);
    const std::size_t identifier = (request[icmp_start + 4] << 8U) | request[icmp_start + 5];
    call(number::tunnel_inject, 3, echo(far_address, tunnel_address, 0, identifier + 1, 70).data(), 70);
    call(number::tunnel_inject, 3, echo(far_address, tunnel_address, 0, identifier, 80).data(), 80);
    pause_for(60'000);
}

constexpr auto scenarios = std::to_array<Scenario>({
    {"ring", fill_ring},
    {"tunnel", own_tunnel},
    {"tunnel_ping", ping_through_tunnel},
});

} // namespace

std::span<const Scenario> network_scenarios() {
    return scenarios;
}

} // namespace sim_test
