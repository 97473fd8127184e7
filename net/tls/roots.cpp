#include "roots.hpp"

#include <cstdlib>

#include <mbedtls/asn1.h>
#include <mbedtls/base64.h>

#include "context.hpp"

namespace r2::tls {
namespace {

using detail::raw;
using detail::view_of;
using Certificate = detail::Context<mbedtls_x509_crt, mbedtls_x509_crt_init, mbedtls_x509_crt_free>;

/// Removes the first DER sequence from `der` and returns it. Empty if `der` does not start with one.
std::string_view take_certificate(std::string_view& der) {
    auto* const start = const_cast<unsigned char*>(raw(der.data()));
    unsigned char* contents = start;
    std::size_t size = 0;
    if (mbedtls_asn1_get_tag(&contents, raw(der.end()), &size,
                             MBEDTLS_ASN1_CONSTRUCTED | MBEDTLS_ASN1_SEQUENCE) != 0) {
        return {};
    }
    const std::string_view certificate = der.substr(0, static_cast<std::size_t>(contents - start) + size);
    der.remove_prefix(certificate.size());
    return certificate;
}

template <typename Predicate>
bool any_certificate(std::string_view der, Predicate matches) {
    for (auto next = take_certificate(der); !next.empty(); next = take_certificate(der)) {
        if (matches(next)) {
            return true;
        }
    }
    return false;
}

/// False for a certificate with an algorithm that is not built in; a bundle may well hold some.
bool add_to_list(mbedtls_x509_crt* list, std::string_view der) {
    return mbedtls_x509_crt_parse_der_nocopy(list, raw(der.data()), der.size()) == 0;
}

Result<std::string> decode_block(std::string base64) {
    std::erase_if(base64, [](char c) { return std::string_view(" \t\r\n").contains(c); });
    std::string der(base64.size(), '\0');
    std::size_t size = 0;
    const int status =
        mbedtls_base64_decode(raw(der.data()), der.size(), &size, raw(base64.data()), base64.size());
    der.resize(status == 0 ? size : 0);
    std::string_view rest = der;
    if (take_certificate(rest).empty() || !rest.empty()) {
        return fail(Error::damaged_certificate);
    }
    return der;
}

/// RFC 7468. Input without a PEM certificate is taken to be DER already.
Result<std::string> to_der(std::string_view contents) {
    constexpr std::string_view opening = "-----BEGIN CERTIFICATE-----";
    constexpr std::string_view closing = "-----END CERTIFICATE-----";
    if (!contents.contains(opening)) {
        return std::string(contents);
    }
    std::string der;
    for (auto start = contents.find(opening); start != std::string_view::npos;
         start = contents.find(opening)) {
        contents.remove_prefix(start + opening.size());
        const std::size_t end = contents.find(closing);
        if (end == std::string_view::npos) {
            return fail(Error::damaged_certificate);
        }
        const Result<std::string> block = decode_block(std::string(contents.substr(0, end)));
        if (!block) {
            return block;
        }
        der += *block;
    }
    return der;
}

} // namespace

Result<Roots> Roots::parse(std::string_view contents) {
    Result<std::string> der = to_der(contents);
    if (!der) {
        return fail(der.error());
    }
    if (!any_certificate(*der, [](std::string_view one) { return add_to_list(Certificate().get(), one); })) {
        return fail(Error::no_certificates);
    }
    const auto owner = std::make_shared<const std::string>(std::move(*der));
    return Roots(*owner, owner);
}

int detail::find_issuers(const Roots& roots, const mbedtls_x509_crt& child, mbedtls_x509_crt** issuers) {
    // Only a filter, to spare parsing every root: the library compares the names and checks the signature.
    const std::string_view issuer_name = view_of(child.issuer_raw.p, child.issuer_raw.len);
    std::string_view rest = roots.der();
    for (auto root = take_certificate(rest); !root.empty(); root = take_certificate(rest)) {
        if (!root.contains(issuer_name)) {
            continue;
        }
        if (*issuers == nullptr) {
            *issuers = static_cast<mbedtls_x509_crt*>(std::calloc(1, sizeof(mbedtls_x509_crt)));
        }
        if (*issuers == nullptr) {
            return MBEDTLS_ERR_X509_ALLOC_FAILED;
        }
        add_to_list(*issuers, root);
    }
    return 0;
}

bool detail::is_root(const Roots& roots, const mbedtls_x509_crt& certificate) {
    const std::string_view der = view_of(certificate.raw.p, certificate.raw.len);
    return any_certificate(roots.der(), [der](std::string_view root) { return root == der; });
}

} // namespace r2::tls
