#pragma once

#include <cstring>
#include <optional>

#include "wire/bytes.hpp"

namespace r2::net::wire {

inline MacAddress load_mac(const std::byte* from) noexcept {
    MacAddress mac;
    std::memcpy(mac.octets.data(), from, mac.octets.size());
    return mac;
}

inline void store_mac(std::byte* to, const MacAddress& mac) noexcept {
    std::memcpy(to, mac.octets.data(), mac.octets.size());
}

enum class EtherType : std::uint16_t { ipv4 = 0x0800, arp = 0x0806 };

/// An Ethernet II header (RFC 894).
struct EthernetHeader {
    static constexpr std::size_t size = 14;
    static constexpr std::size_t min_frame_size = 60;

    MacAddress destination;
    MacAddress source;
    EtherType type{};

    static std::optional<EthernetHeader> parse(Bytes frame) noexcept {
        if (frame.size() < size) {
            return std::nullopt;
        }
        const std::byte* at = frame.data();
        return EthernetHeader{load_mac(at), load_mac(at + 6), type_of(frame)};
    }

    // For a frame of at least `size` bytes. Unlike `parse`, they copy nothing.

    static EtherType type_of(Bytes frame) noexcept { return EtherType{load16(frame.data() + 12)}; }

    static bool is_addressed_to(Bytes frame, const MacAddress& mac) noexcept {
        return std::memcmp(frame.data(), mac.octets.data(), mac.octets.size()) == 0;
    }

    void emit(std::byte* to) const noexcept {
        store_mac(to, destination);
        store_mac(to + 6, source);
        store16(to + 12, static_cast<std::uint16_t>(type));
    }
};

/// An ARP packet for IPv4 over Ethernet (RFC 826).
struct ArpPacket {
    static constexpr std::size_t size = 28;

    enum class Operation : std::uint16_t { request = 1, reply = 2 };

    Operation operation{};
    MacAddress sender_mac;
    Ipv4Address sender;
    MacAddress target_mac;
    Ipv4Address target;

    static std::optional<ArpPacket> parse(Bytes packet) noexcept {
        const std::byte* at = packet.data();
        if (packet.size() < size || load32(at) != ethernet_and_ipv4 || load16(at + 4) != address_sizes) {
            return std::nullopt;
        }
        return ArpPacket{Operation{load16(at + 6)}, load_mac(at + 8), Ipv4Address{load32(at + 14)},
                         load_mac(at + 18), Ipv4Address{load32(at + 24)}};
    }

    void emit(std::byte* to) const noexcept {
        store32(to, ethernet_and_ipv4);
        store16(to + 4, address_sizes);
        store16(to + 6, static_cast<std::uint16_t>(operation));
        store_mac(to + 8, sender_mac);
        store32(to + 14, sender.value());
        store_mac(to + 18, target_mac);
        store32(to + 24, target.value());
    }

private:
    static constexpr std::uint32_t ethernet_and_ipv4 = 0x0001'0800;
    static constexpr std::uint16_t address_sizes = 0x06'04;
};

} // namespace r2::net::wire
