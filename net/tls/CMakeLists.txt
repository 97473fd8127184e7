set(R2_CA_BUNDLE /etc/ssl/certs/ca-certificates.crt CACHE FILEPATH "The trust roots that are built into r2::tls")

r2_library(tls LIBRARIES r2_net)
target_link_options(r2_tls INTERFACE LINKER:--undefined=r2_tls_connect)

r2_debian_source(mbedtls mbedtls)
set(everest ${mbedtls}/3rdparty/everest)
target_include_directories(r2_tls PRIVATE ${mbedtls}/library)
target_compile_definitions(r2_tls PRIVATE MBEDTLS_CONFIG_FILE="${CMAKE_CURRENT_SOURCE_DIR}/mbedtls_config.h")
set(headers ${mbedtls}/include ${everest}/include ${everest}/include/everest ${everest}/include/everest/kremlib)
list(TRANSFORM headers PREPEND "-isystem;")

set(arithmetic aes bignum chacha20 constant_time ecp_curves gcm poly1305 sha256 sha512)
set(protocol asn1parse asn1write base64 chachapoly cipher cipher_wrap ctr_drbg ecdh ecdsa ecp md oid pk pk_wrap
             pkparse platform_util rsa rsa_internal sha1 ssl_ciphersuites ssl_cli ssl_msg ssl_tls x509 x509_crt)
list(TRANSFORM arithmetic REPLACE .+ ${mbedtls}/library/\\0.c)
list(TRANSFORM protocol REPLACE .+ ${mbedtls}/library/\\0.c)
r2_sources(r2_tls PORTABLE ${arithmetic} ${everest}/library/Hacl_Curve25519_joined.c OPTIONS -w -O2 ${headers})
r2_sources(r2_tls PORTABLE ${protocol} ${everest}/library/everest.c ${everest}/library/x25519.c
           OPTIONS -w -Os ${headers})

r2_sources(r2_tls PORTABLE connector.cpp error.cpp roots.cpp session.cpp stream.cpp OPTIONS -Os ${headers})

set(roots ${CMAKE_CURRENT_BINARY_DIR}/roots.der)
add_custom_command(
    OUTPUT ${roots}
    COMMAND ${R2_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/bundle_to_der.py ${R2_CA_BUNDLE} ${roots}
    DEPENDS bundle_to_der.py ${R2_CA_BUNDLE}
    VERBATIM)
r2_sources(r2_tls PORTABLE system_roots.cpp OPTIONS -Os)
set_source_files_properties(system_roots.cpp PROPERTIES
    OBJECT_DEPENDS ${roots} COMPILE_DEFINITIONS R2_TLS_ROOTS_FILE="${roots}")
