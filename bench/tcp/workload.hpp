#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

/// What a client does until the host resets its connections: `download|upload|reply PORT CONNECTIONS SIZE`.
struct Workload {
    enum class Kind : std::uint8_t { download, upload, reply };

    explicit Workload(std::span<char*> arguments)
        : kind(arguments[1] == std::string_view{"download"} ? Kind::download
               : arguments[1] == std::string_view{"upload"} ? Kind::upload
                                                            : Kind::reply),
          port(static_cast<std::uint16_t>(std::atoi(arguments[2]))),
          connections(std::atoi(arguments[3])),
          buffer(std::span{storage}.first(std::atoi(arguments[4]))) {}

    static inline std::array<std::byte, 65'536> storage{};

    Kind kind;
    std::uint16_t port;
    std::size_t connections;
    /// As long as each read, write, request and reply.
    std::span<std::byte> buffer;
};
