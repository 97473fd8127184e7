// Files of trust roots. What is accepted reads back the same from its DER.

#include <cstdint>
#include <cstdlib>

#define MBEDTLS_CONFIG_FILE "tls/mbedtls_config.h"
#include "tls/roots.cpp" // Compiled here, so that the fuzzer sees its branches.

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (const auto roots = r2::tls::Roots::parse({reinterpret_cast<const char*>(data), size})) {
        const auto again = r2::tls::Roots::parse(roots->der());
        if (!roots->der().contains("-----BEGIN") && (!again || again->der() != roots->der())) {
            std::abort();
        }
    }
    return 0;
}
