#include <r2/net/tls.hpp>

// The build writes the file: the CA bundle's certificates in DER, one after the other.
asm(R"(
    .pushsection .rodata.r2_tls_roots, "a"
r2_tls_roots_start:
    .incbin ")" R2_TLS_ROOTS_FILE R"("
r2_tls_roots_end:
    .popsection
)");

extern "C" [[gnu::visibility("hidden")]] const char r2_tls_roots_start[];
extern "C" [[gnu::visibility("hidden")]] const char r2_tls_roots_end[];

r2::tls::Roots r2::tls::Roots::system() noexcept {
    return {std::string_view(&r2_tls_roots_start[0], &r2_tls_roots_end[0]), nullptr};
}
