#pragma once

#include <cstddef>
#include <string_view>

namespace r2::tls::detail {

/// Owns one of Mbed TLS's contexts, which point at each other and so never move.
template <typename State, void (*Init)(State*), void (*Free)(State*)>
class Context {
public:
    Context() noexcept { Init(&state_); }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() { Free(&state_); }

    [[nodiscard]] State* get() noexcept { return &state_; }

private:
    State state_{};
};

template <typename Byte>
const unsigned char* raw(const Byte* data) noexcept {
    return reinterpret_cast<const unsigned char*>(data);
}

template <typename Byte>
unsigned char* raw(Byte* data) noexcept {
    return reinterpret_cast<unsigned char*>(data);
}

inline std::string_view view_of(const unsigned char* data, std::size_t size) noexcept {
    return {reinterpret_cast<const char*>(data), size};
}

} // namespace r2::tls::detail
