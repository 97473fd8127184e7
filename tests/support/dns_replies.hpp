#pragma once

// Builds a name server's replies, independently of the code under test.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <r2/net/address.hpp>

namespace r2::test {

using Bytes = std::span<const std::byte>;

inline Bytes bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

inline std::string text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::string u16(std::size_t value) {
    return {static_cast<char>(value >> 8U), static_cast<char>(value)};
}

inline std::string u32(std::uint32_t value) {
    return u16(value >> 16U) + u16(value);
}

inline std::string label(std::string_view text) {
    return static_cast<char>(text.size()) + std::string(text);
}

inline std::string wire_name(std::string_view dotted) {
    const std::size_t dot = dotted.find('.');
    return label(dotted.substr(0, dot)) +
           (dot == dotted.npos ? label("") : wire_name(dotted.substr(dot + 1)));
}

inline std::string pointer(std::size_t offset) {
    return u16(0xc000 + offset);
}

inline const std::string asked_name = pointer(12);

inline std::string record(const std::string& owner, unsigned type, std::uint32_t ttl,
                          const std::string& data) {
    return owner + u16(type) + u16(1) + u32(ttl) + u16(data.size()) + data;
}

inline std::string address_record(const std::string& owner, net::Ipv4Address address,
                                  std::uint32_t ttl = 60) {
    return record(owner, 1, ttl, u32(address.value()));
}

inline std::string alias_record(const std::string& owner, const std::string& target, std::uint32_t ttl = 60) {
    return record(owner, 5, ttl, target);
}

namespace dns_flags {
inline constexpr unsigned success = 0x8180;
inline constexpr unsigned server_failure = 0x8182;
inline constexpr unsigned no_such_name = 0x8183;
inline constexpr unsigned truncated = 0x8380;
} // namespace dns_flags

inline std::string reply_to(const std::string& query, const std::vector<std::string>& answers,
                            unsigned flags = dns_flags::success) {
    std::string reply =
        query.substr(0, 2) + u16(flags) + u16(1) + u16(answers.size()) + u32(0) + query.substr(12);
    for (const std::string& answer : answers) {
        reply += answer;
    }
    return reply;
}

} // namespace r2::test
