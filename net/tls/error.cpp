#include <r2/net/tls.hpp>

namespace r2::tls {
namespace {

ErrorDescription describe(Error error) {
    using enum std::errc;
    switch (error) {
    case Error::no_entropy:
        return {"TLS needs a CPU with RDRAND for its keys: under QEMU, pass -cpu qemu64,+rdrand "
                "(r2run: --cpu qemu64,+rdrand)",
                not_supported};
    case Error::no_certificates: return {"found no usable certificate in PEM or DER form", invalid_argument};
    case Error::damaged_certificate: return {"a PEM certificate is damaged or incomplete", invalid_argument};
    case Error::unknown_authority: return {"the server's certificate comes from an unknown authority"};
    case Error::wrong_name: return {"the server's certificate is for another host name"};
    case Error::expired: return {"the server's certificate has expired, by this machine's clock"};
    case Error::not_yet_valid: return {"the server's certificate is not valid yet, by this machine's clock"};
    case Error::unacceptable_certificate:
        return {"the server's certificate is too weak, unreadable, or not meant for a server"};
    case Error::refused:
        return {
            "the server refused the TLS session: it must allow TLS 1.2 with ECDHE and AES-GCM or ChaCha20, "
            "and ask for no client certificate",
            protocol_not_supported};
    case Error::malformed_record: return {"received something other than a TLS record", bad_message};
    case Error::tampered: return {"a TLS record was tampered with on its way", bad_message};
    case Error::truncated:
        return {"the TLS stream was cut short, without a proper close", connection_aborted};
    case Error::protocol_violation:
        return {"the server broke the TLS protocol, or its signature is false", protocol_error};
    }
    return {};
}

} // namespace

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.tls", describe};
    return category.code(error);
}

} // namespace r2::tls
