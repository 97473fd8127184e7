#pragma once

// Reads a DHCP client's requests and builds a server's replies, independently of the code under test.

#include <map>
#include <string>

#include "dns_replies.hpp"

namespace r2::test {

namespace dhcp_type {
inline const std::string discover = "\1";
inline const std::string offer = "\2";
inline const std::string request = "\3";
inline const std::string ack = "\5";
inline const std::string nak = "\6";
inline const std::string release = "\7";
} // namespace dhcp_type

inline std::string wire_address(net::Ipv4Address address) {
    return u32(address.value());
}

inline std::string dhcp_option(int code, const std::string& value) {
    return static_cast<char>(code) + label(value);
}

inline std::map<int, std::string> dhcp_options_of(const std::string& message) {
    std::map<int, std::string> options;
    for (std::size_t at = 240; message.at(at) != '\xff';) {
        const auto size = static_cast<std::size_t>(static_cast<unsigned char>(message.at(at + 1)));
        options[message[at]] = message.substr(at + 2, size);
        at += 2 + size;
    }
    return options;
}

inline std::string dhcp_reply_to(const std::string& request, const std::string& type, net::Ipv4Address server,
                                 net::Ipv4Address yours, const std::string& options) {
    std::string reply = request.substr(0, 240);
    reply[0] = 2;
    reply.replace(16, 4, wire_address(yours));
    return reply + dhcp_option(53, type) + dhcp_option(54, wire_address(server)) + options + '\xff';
}

} // namespace r2::test
