#include "dhcp/message.hpp"

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include <r2/net/byte_order.hpp>

namespace r2::net::dhcp {
namespace {

using Bytes = std::span<const std::byte>;

namespace offset {
constexpr std::size_t transaction = 4;
constexpr std::size_t seconds = 8;
constexpr std::size_t current_address = 12;
constexpr std::size_t your_address = 16;
constexpr std::size_t client = 28;
constexpr std::size_t server_name = 44;
constexpr std::size_t file = 108;
constexpr std::size_t cookie = 236;
constexpr std::size_t options = 240;
} // namespace offset

// The first four bytes: direction, Ethernet, six-byte addresses, and the hops, which relays change.
constexpr std::uint32_t request_start = 0x01'01'06'00;
constexpr std::uint32_t reply_start = 0x02'01'06'00;
constexpr std::uint32_t hops = 0xff;
constexpr std::uint32_t cookie = 0x63825363;

namespace option {
constexpr std::uint8_t pad = 0;
constexpr std::uint8_t netmask = 1;
constexpr std::uint8_t routers = 3;
constexpr std::uint8_t name_servers = 6;
constexpr std::uint8_t wanted_address = 50;
constexpr std::uint8_t lease_time = 51;
constexpr std::uint8_t overload = 52;
constexpr std::uint8_t type = 53;
constexpr std::uint8_t server = 54;
constexpr std::uint8_t wanted_options = 55;
constexpr std::uint8_t renewal_time = 58;
constexpr std::uint8_t rebinding_time = 59;
constexpr std::uint8_t end = 255;
} // namespace option

constexpr unsigned options_in_file = 1;
constexpr unsigned options_in_server_name = 2;

/// The `index`th 32-bit number of an option, or zero.
std::uint32_t number(Bytes value, std::size_t index = 0) {
    constexpr std::size_t size = sizeof(std::uint32_t);
    return index < value.size() / size ? load_big_endian<std::uint32_t>(&value[index * size]) : 0;
}

class OptionReader {
public:
    explicit OptionReader(Reply& reply) : reply_(&reply) {}

    /// False if an option runs past the end of `area`.
    [[nodiscard]] bool read(Bytes area) {
        while (!area.empty() && area.front() != std::byte{option::end}) {
            if (area.front() == std::byte{option::pad}) {
                area = area.subspan(1);
                continue;
            }
            if (area.size() < 2 || area.size() - 2 < std::to_integer<std::size_t>(area[1])) {
                return false;
            }
            const Bytes value = area.subspan(2, std::to_integer<std::size_t>(area[1]));
            if (!value.empty()) {
                take(std::to_integer<std::uint8_t>(area.front()), value);
            }
            area = area.subspan(2 + value.size());
        }
        return true;
    }

    [[nodiscard]] bool overloads(unsigned field) const { return (overload_ & field) != 0; }

private:
    void take(std::uint8_t code, Bytes value) {
        Settings& settings = reply_->settings;
        switch (code) {
        case option::type: reply_->type = static_cast<Type>(value.front()); break;
        case option::overload: overload_ = std::to_integer<unsigned>(value.front()); break;
        case option::server: reply_->server = Ipv4Address(number(value)); break;
        case option::netmask: settings.netmask = Ipv4Address(number(value)); break;
        case option::routers: settings.gateway = Ipv4Address(number(value)); break;
        case option::name_servers:
            for (std::size_t index = 0; Ipv4Address & server : settings.name_servers) {
                server = Ipv4Address(number(value, index++));
            }
            break;
        case option::lease_time: reply_->lease_time = std::chrono::seconds{number(value)}; break;
        case option::renewal_time: reply_->renewal_time = std::chrono::seconds{number(value)}; break;
        case option::rebinding_time: reply_->rebinding_time = std::chrono::seconds{number(value)}; break;
        default: break;
        }
    }

    Reply* reply_;
    unsigned overload_ = 0;
};

} // namespace

RequestBytes write_request(const Request& request) noexcept {
    RequestBytes message{};
    store_big_endian<std::uint32_t>(message.data(), request_start);
    store_big_endian<std::uint32_t>(&message[offset::transaction], request.transaction);
    store_big_endian<std::uint16_t>(&message[offset::seconds], request.seconds);
    store_big_endian<std::uint32_t>(&message[offset::current_address], request.current_address.value());
    std::memcpy(&message[offset::client], request.client.octets.data(), request.client.octets.size());
    store_big_endian<std::uint32_t>(&message[offset::cookie], cookie);

    std::byte* next = &message[offset::options];
    const auto put = [&next](std::initializer_list<std::uint8_t> bytes) {
        next = std::ranges::copy(std::as_bytes(std::span(bytes)), next).out;
    };
    const auto put_address = [&put](std::uint8_t code, Ipv4Address address) {
        if (!address.is_unspecified()) {
            const auto [a, b, c, d] = address.octets();
            put({code, 4, a, b, c, d});
        }
    };
    put({option::type, 1, static_cast<std::uint8_t>(request.type)});
    put_address(option::wanted_address, request.wanted_address);
    put_address(option::server, request.server);
    if (request.type != Type::release) {
        put({option::wanted_options, 3, option::netmask, option::routers, option::name_servers});
    }
    put({option::end});
    return message;
}

std::optional<Reply> read_reply(std::span<const std::byte> message) noexcept {
    if (message.size() < offset::options || (number(message) & ~hops) != reply_start ||
        number(message.subspan(offset::cookie)) != cookie) {
        return std::nullopt;
    }
    Reply reply;
    reply.transaction = number(message.subspan(offset::transaction));
    reply.settings.address = Ipv4Address(number(message.subspan(offset::your_address)));
    std::memcpy(reply.client.octets.data(), &message[offset::client], reply.client.octets.size());

    // RFC 2131, section 4.1: options may go on in two fields of the header.
    const Bytes file = message.first(offset::cookie).subspan(offset::file);
    const Bytes server_name = message.first(offset::file).subspan(offset::server_name);
    OptionReader options(reply);
    if (!options.read(message.subspan(offset::options)) ||
        (options.overloads(options_in_file) && !options.read(file)) ||
        (options.overloads(options_in_server_name) && !options.read(server_name))) {
        return std::nullopt;
    }
    return reply;
}

} // namespace r2::net::dhcp
