#pragma once

// Including this header links TLS into the program, and `https://` URLs then work everywhere in it.

#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include <r2/net/http/client.hpp>
#include <r2/net/stream.hpp>

/// Connects with the system's roots. `http::connect` refers to it weakly, to see if TLS is linked.
extern "C" const r2::http::detail::Connect r2_tls_connect;

namespace r2::tls {

enum class Error : unsigned char {
    no_entropy = 1,
    no_certificates,
    damaged_certificate,

    unknown_authority,
    wrong_name,
    expired,
    not_yet_valid,
    unacceptable_certificate,

    refused,
    malformed_record,
    tampered,
    truncated,
    protocol_violation,
};

[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

/// The certificates that a server's chain must lead to. Copies share them.
class Roots {
public:
    /// The CA bundle of the system on which the SDK was built.
    [[nodiscard]] static Roots system() noexcept;

    /// From any number of PEM certificates, or from DER. Text around PEM blocks is ignored.
    [[nodiscard]] static Result<Roots> parse(std::string_view contents);

    /// The certificates in DER, one after the other.
    [[nodiscard]] std::string_view der() const noexcept { return der_; }

private:
    Roots(std::string_view der, std::shared_ptr<const std::string> owner) noexcept
        : der_(der), owner_(std::move(owner)) {}

    std::string_view der_;
    std::shared_ptr<const std::string> owner_;
};

/// Runs the client's handshake over `transport`, and gives the encrypted stream.
///
/// The server must show a certificate for `host`, a name or an IPv4 address, that leads to one of `roots`
/// and is valid at the RTC's date. There is no way to turn these checks off.
task<Result<std::unique_ptr<net::Stream>>> handshake(std::unique_ptr<net::Stream> transport, std::string host,
                                                     Roots roots = Roots::system());

/// For an `http::Client` that trusts `roots` in place of the system's.
[[nodiscard]] http::Connector connector(Roots roots);

namespace detail {

/// Makes the linker take the library, which `http::connect` alone does not.
[[gnu::used]] inline constexpr const auto* link_tls = &r2_tls_connect;

} // namespace detail
} // namespace r2::tls

template <>
struct std::is_error_code_enum<r2::tls::Error> : std::true_type {};
