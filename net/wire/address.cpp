#include <r2/net/address.hpp>

#include <charconv>

namespace r2::net {

Result<Ipv4Address> Ipv4Address::parse(std::string_view text) noexcept {
    const char* at = text.data();
    const char* const end = at + text.size();
    std::uint32_t value = 0;
    for (int index = 0; index != 4; ++index) {
        if (index != 0 && (at == end || *at++ != '.')) {
            return fail(Error::invalid_address);
        }
        std::uint8_t octet = 0;
        const auto [next, error] = std::from_chars(at, end, octet);
        if (error != std::errc{} || (*at == '0' && next - at > 1)) {
            return fail(Error::invalid_address);
        }
        value = value << 8U | octet;
        at = next;
    }
    if (at != end) {
        return fail(Error::invalid_address);
    }
    return Ipv4Address{value};
}

std::string to_string(Ipv4Address address) {
    std::string text;
    for (const unsigned octet : address.octets()) {
        text += std::to_string(octet);
        text += '.';
    }
    text.pop_back();
    return text;
}

std::string to_string(Endpoint endpoint) {
    return to_string(endpoint.address) + ':' + std::to_string(unsigned{endpoint.port});
}

std::string to_string(MacAddress address) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const unsigned octet : address.octets) {
        text += {digits[octet / 16], digits[octet % 16], ':'};
    }
    text.pop_back();
    return text;
}

} // namespace r2::net
