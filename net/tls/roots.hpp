#pragma once

#include <mbedtls/x509_crt.h>

#include <r2/net/tls.hpp>

namespace r2::tls::detail {

/// Parses the roots that may have signed `child` into a new list, which Mbed TLS frees. Returns its status.
[[nodiscard]] int find_issuers(const Roots& roots, const mbedtls_x509_crt& child, mbedtls_x509_crt** issuers);

/// Is this very certificate one of the roots?
[[nodiscard]] bool is_root(const Roots& roots, const mbedtls_x509_crt& certificate);

} // namespace r2::tls::detail
