#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <mbedtls/ctr_drbg.h>
#include <mbedtls/ssl.h>

#include <r2/net/address.hpp>
#include <r2/net/tls.hpp>

#include "context.hpp"

namespace r2::tls::detail {

/// One TLS client session without I/O. A step that needs more `input` fails with `net::Error::would_block`
/// and can be repeated; any other failure is final.
class Session {
public:
    explicit Session(Roots roots) noexcept : roots_(std::move(roots)) {}

    [[nodiscard]] Result<> start(std::string host);
    [[nodiscard]] Result<> handshake();

    /// Zero once the peer has closed properly.
    [[nodiscard]] Result<std::size_t> decrypt(std::span<std::byte> buffer);
    /// Takes as much of `data` as fits one record.
    [[nodiscard]] Result<std::size_t> encrypt(std::span<const std::byte> data);
    [[nodiscard]] Result<> close();

    /// Received bytes that no step has used yet.
    std::span<const std::byte> input;
    /// Bytes that wait to be sent.
    std::string output;

private:
    [[nodiscard]] Result<std::size_t> outcome(int status);

    static int send(void* self, const unsigned char* data, std::size_t size) noexcept;
    static int receive(void* self, unsigned char* buffer, std::size_t size) noexcept;
    static int review(void* self, mbedtls_x509_crt* certificate, int depth, std::uint32_t* faults) noexcept;

    Roots roots_;
    /// Set when the host is given by address.
    std::optional<net::Ipv4Address> address_;
    std::error_code failure_;
    bool peer_closed_ = false;
    Context<mbedtls_ctr_drbg_context, mbedtls_ctr_drbg_init, mbedtls_ctr_drbg_free> random_;
    Context<mbedtls_ssl_config, mbedtls_ssl_config_init, mbedtls_ssl_config_free> config_;
    Context<mbedtls_ssl_context, mbedtls_ssl_init, mbedtls_ssl_free> ssl_;
};

} // namespace r2::tls::detail
