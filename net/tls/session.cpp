#include "session.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include <unistd.h>

#include "roots.hpp"

namespace r2::tls::detail {
namespace {

/// Far above any one record or flight; only a peer that provokes alerts without end gets here.
constexpr std::size_t max_output = 32 * 1024;

/// The library's own order starts with the slowest.
constexpr std::array curves = {MBEDTLS_ECP_DP_CURVE25519, MBEDTLS_ECP_DP_SECP256R1, MBEDTLS_ECP_DP_SECP384R1,
                               MBEDTLS_ECP_DP_SECP521R1, MBEDTLS_ECP_DP_NONE};

int read_entropy(void* /*context*/, unsigned char* buffer, std::size_t size) {
    return getentropy(buffer, size);
}

int issuers_of(void* roots, const mbedtls_x509_crt* child, mbedtls_x509_crt** issuers) {
    return find_issuers(*static_cast<const Roots*>(roots), *child, issuers);
}

/// RFC 9525, 6.4. Mbed TLS 2.28 matches only names.
bool is_for_address(const mbedtls_x509_crt& certificate, net::Ipv4Address address) {
    const auto octets = address.octets();
    for (const auto* name = &certificate.subject_alt_names; name != nullptr; name = name->next) {
        if (name->buf.tag == (MBEDTLS_ASN1_CONTEXT_SPECIFIC | MBEDTLS_X509_SAN_IP_ADDRESS) &&
            std::ranges::equal(std::span(name->buf.p, name->buf.len), octets)) {
            return true;
        }
    }
    return false;
}

/// What an untrusted certificate says of itself means nothing, so that fault comes first.
Error certificate_error(std::uint32_t faults) {
    constexpr std::array<std::pair<std::uint32_t, Error>, 4> causes{{
        {MBEDTLS_X509_BADCERT_NOT_TRUSTED, Error::unknown_authority},
        {MBEDTLS_X509_BADCERT_CN_MISMATCH, Error::wrong_name},
        {MBEDTLS_X509_BADCERT_EXPIRED, Error::expired},
        {MBEDTLS_X509_BADCERT_FUTURE, Error::not_yet_valid},
    }};
    for (const auto& [fault, error] : causes) {
        if ((faults & fault) != 0) {
            return error;
        }
    }
    return Error::unacceptable_certificate;
}

std::error_code error_of(int status, const mbedtls_ssl_context& ssl) {
    // A status is the sum of a high-level and a low-level code.
    constexpr unsigned low_level_mask = 0x7f;
    const int low = -static_cast<int>(static_cast<unsigned>(-status) & low_level_mask);
    const int high = status - low;
    if (low == MBEDTLS_ERR_MPI_ALLOC_FAILED || low == MBEDTLS_ERR_ASN1_ALLOC_FAILED) {
        return net::Error::out_of_memory;
    }
    if (low == MBEDTLS_ERR_CTR_DRBG_ENTROPY_SOURCE_FAILED) {
        return Error::no_entropy;
    }
    switch (high) {
    case MBEDTLS_ERR_SSL_ALLOC_FAILED:
    case MBEDTLS_ERR_X509_ALLOC_FAILED:
    case MBEDTLS_ERR_PK_ALLOC_FAILED:
    case MBEDTLS_ERR_ECP_ALLOC_FAILED: return net::Error::out_of_memory;
    case MBEDTLS_ERR_X509_CERT_VERIFY_FAILED: return certificate_error(mbedtls_ssl_get_verify_result(&ssl));
    case MBEDTLS_ERR_SSL_BAD_HS_CERTIFICATE:
    case MBEDTLS_ERR_X509_INVALID_EXTENSIONS:
    case MBEDTLS_ERR_X509_INVALID_FORMAT:
    case MBEDTLS_ERR_PK_UNKNOWN_NAMED_CURVE:
    case MBEDTLS_ERR_PK_UNKNOWN_PK_ALG: return Error::unacceptable_certificate;
    case MBEDTLS_ERR_SSL_FATAL_ALERT_MESSAGE:
    case MBEDTLS_ERR_SSL_BAD_HS_PROTOCOL_VERSION:
    case MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY: return Error::refused;
    case MBEDTLS_ERR_SSL_INVALID_RECORD:
    case MBEDTLS_ERR_SSL_BAD_INPUT_DATA: return Error::malformed_record;
    case MBEDTLS_ERR_SSL_INVALID_MAC: return Error::tampered;
    default: return Error::protocol_violation;
    }
}

Result<> without_count(Result<std::size_t> result) {
    return result ? Result<>() : fail(result.error());
}

} // namespace

Result<> Session::start(std::string host) {
    if (host.ends_with('.')) {
        host.pop_back(); // Neither SNI nor certificates have the root's dot.
    }
    if (host.empty() || host.size() > MBEDTLS_SSL_MAX_HOST_NAME_LEN || host.contains('\0')) {
        return fail(net::Error::invalid_name);
    }
    if (const auto address = net::Ipv4Address::parse(host)) {
        address_ = *address;
    }

    mbedtls_ssl_config* const config = config_.get();
    int status = mbedtls_ctr_drbg_seed(random_.get(), read_entropy, nullptr, nullptr, 0);
    if (status == 0) {
        status = mbedtls_ssl_config_defaults(config, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM,
                                             MBEDTLS_SSL_PRESET_DEFAULT);
    }
    if (status == 0) {
        mbedtls_ssl_conf_authmode(config, MBEDTLS_SSL_VERIFY_REQUIRED);
        mbedtls_ssl_conf_rng(config, mbedtls_ctr_drbg_random, random_.get());
        mbedtls_ssl_conf_curves(config, curves.data());
        mbedtls_ssl_conf_ca_cb(config, issuers_of, &roots_);
        mbedtls_ssl_conf_verify(config, review, this);
        status = mbedtls_ssl_setup(ssl_.get(), config);
    }
    if (status == 0) {
        mbedtls_ssl_set_bio(ssl_.get(), this, send, receive, nullptr);
        // An address must not go into SNI (RFC 6066, 3); `review` checks it instead.
        status = mbedtls_ssl_set_hostname(ssl_.get(), address_ ? nullptr : host.c_str());
    }
    return without_count(outcome(status));
}

Result<> Session::handshake() {
    return without_count(outcome(mbedtls_ssl_handshake(ssl_.get())));
}

Result<std::size_t> Session::decrypt(std::span<std::byte> buffer) {
    int status = 0;
    // An empty record also reads as zero, and must not pass for the end.
    while (status == 0 && !failure_ && !peer_closed_ && !buffer.empty()) {
        status = mbedtls_ssl_read(ssl_.get(), raw(buffer.data()), buffer.size());
        peer_closed_ = status == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY;
        if (peer_closed_) {
            status = 0;
        }
    }
    return outcome(status);
}

Result<std::size_t> Session::encrypt(std::span<const std::byte> data) {
    return outcome(failure_ ? 0 : mbedtls_ssl_write(ssl_.get(), raw(data.data()), data.size()));
}

Result<> Session::close() {
    return without_count(outcome(failure_ ? 0 : mbedtls_ssl_close_notify(ssl_.get())));
}

Result<std::size_t> Session::outcome(int status) {
    if (status == MBEDTLS_ERR_SSL_WANT_READ) {
        return fail(net::Error::would_block);
    }
    if (status < 0) {
        failure_ = error_of(status, *ssl_.get());
    }
    if (failure_) {
        return fail(failure_);
    }
    return static_cast<std::size_t>(status);
}

int Session::send(void* self, const unsigned char* data, std::size_t size) noexcept {
    std::string& output = static_cast<Session*>(self)->output;
    if (output.size() > max_output) {
        return MBEDTLS_ERR_SSL_UNEXPECTED_MESSAGE;
    }
    try {
        output += view_of(data, size);
    } catch (const std::bad_alloc&) { // It must not unwind the library's frames.
        return MBEDTLS_ERR_SSL_ALLOC_FAILED;
    }
    return static_cast<int>(size);
}

int Session::receive(void* self, unsigned char* buffer, std::size_t size) noexcept {
    std::span<const std::byte>& input = static_cast<Session*>(self)->input;
    if (input.empty()) {
        return MBEDTLS_ERR_SSL_WANT_READ;
    }
    size = std::min(size, input.size());
    std::memcpy(buffer, input.data(), size);
    input = input.subspan(size);
    return static_cast<int>(size);
}

/// Adds to the library's verdict on the server's own certificate.
int Session::review(void* self, mbedtls_x509_crt* certificate, int depth, std::uint32_t* faults) noexcept {
    const Session& session = *static_cast<const Session*>(self);
    if (depth != 0) {
        return 0;
    }
    if (session.address_ && !is_for_address(*certificate, *session.address_)) {
        *faults |= MBEDTLS_X509_BADCERT_CN_MISMATCH;
    }
    // With roots from a callback, the library overlooks a self-signed certificate that is trusted as it is.
    if ((*faults & MBEDTLS_X509_BADCERT_NOT_TRUSTED) != 0 && is_root(session.roots_, *certificate)) {
        *faults &= ~std::uint32_t{MBEDTLS_X509_BADCERT_NOT_TRUSTED};
    }
    return 0;
}

} // namespace r2::tls::detail
