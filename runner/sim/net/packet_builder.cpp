#include "sim/net/packet_builder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/failure.hpp"
#include "sim/net/frame.hpp"

namespace r2run::sim {
namespace {

template <class T>
T header_at(AddressSpace& memory, std::uint64_t address) {
    return peek<T>(memory.reach(address, sizeof(T)));
}

std::span<const std::byte> copy_in(AddressSpace& memory, std::uint64_t address, std::size_t size,
                                   std::size_t buffer_size) {
    if (size > buffer_size) {
        throw KernelFailure("kernel panic: the packet overruns the kernel's stack");
    }
    return memory.reach(address, size);
}

void copy_out(AddressSpace& memory, std::uint64_t address, Bytes packet) {
    constexpr std::size_t always_cleared = 512;
    packet.resize(std::max(packet.size(), always_cleared));
    std::ranges::copy(packet, memory.reach(address, packet.size()).begin());
}

template <class Header>
Bytes joined(const Header& header, std::span<const std::byte> payload) {
    Bytes packet(sizeof header + payload.size());
    poke(packet, 0, header);
    std::ranges::copy(payload, std::span(packet).subspan(sizeof header).begin());
    return packet;
}

void swap_bytes(auto& field) {
    field = std::byteswap(field.get());
}

} // namespace

Result<void> build_ipv4_reply(AddressSpace& memory, std::uint64_t address) {
    constexpr std::size_t buffer_size = 1500;
    const auto request = header_at<abi::Ipv4Header>(memory, address);
    const std::size_t header_size = std::size_t{4} * (request.version_ihl & 0x0fU);
    const std::size_t total = request.total_length;
    if (total >= buffer_size) {
        return fail(Error::invalid_input);
    }
    const auto payload = copy_in(memory, address, header_size + total, buffer_size)
                             .first(total)
                             .subspan(std::min(header_size, total));

    abi::Ipv4Header reply{};
    reply.version_ihl = 0x45;
    reply.total_length = static_cast<std::uint16_t>(sizeof reply + payload.size());
    reply.identification = 0x1337;
    reply.flags_fragment_offset = 0x4000;
    reply.ttl = 64;
    reply.protocol = request.protocol;
    reply.source_ip = request.dest_ip;
    reply.dest_ip = request.source_ip;
    Bytes packet = joined(reply, payload);
    poke(packet, offsetof(abi::Ipv4Header, header_checksum), checksum(std::span(packet).first(sizeof reply)));
    copy_out(memory, address, std::move(packet));
    return {};
}

void build_echo_reply(std::span<std::byte> request) {
    // The kernel's copy of 1500 bytes overruns its stack every time, but was never seen to do harm.
    const auto packet = request.first(64);
    auto header = peek<abi::IcmpHeader>(packet);
    header.icmp_type = 0;
    header.icmp_code = 0;
    header.checksum = 0;
    poke(packet, 0, header);
    poke(packet, offsetof(abi::IcmpHeader, checksum), checksum(packet));
}

void build_tcp_segment(AddressSpace& memory, std::uint64_t address) {
    constexpr std::size_t buffer_size = 1400;
    const auto request = header_at<abi::TcpPacketRequest>(memory, address);
    const auto payload =
        copy_in(memory, address, sizeof request + request.length, buffer_size).subspan(sizeof request);

    abi::TcpHeader header = request.header;
    header.data_offset_reserved_flags =
        static_cast<std::uint16_t>(0x5000 | (header.data_offset_reserved_flags & 0xff));
    header.window_size = 1024;
    header.checksum = 0;
    header.urgent_pointer = 0;
    swap_bytes(header.source_port);
    swap_bytes(header.dest_port);
    swap_bytes(header.seq_num);
    swap_bytes(header.ack_num);
    swap_bytes(header.data_offset_reserved_flags);
    swap_bytes(header.window_size);
    Bytes segment = joined(header, payload);

    const struct {
        IpAddress source;
        IpAddress destination;
        std::uint8_t zero;
        Protocol protocol;
        std::uint16_t length;
    } pseudo_header{.source = request.src_ip,
                    .destination = request.dst_ip,
                    .zero = 0,
                    .protocol = Protocol::tcp,
                    .length = std::byteswap(static_cast<std::uint16_t>(segment.size()))};
    poke(segment, offsetof(abi::TcpHeader, checksum), checksum(joined(pseudo_header, segment)));
    copy_out(memory, address, std::move(segment));
}

} // namespace r2run::sim
