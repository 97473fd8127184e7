#include <r2/abi.hpp>
#include <r2/io.hpp>

#include <utility>

namespace r2::io {

void write_port(Port port, std::uint8_t value) noexcept {
    abi::port_write(std::to_underlying(port), value);
}

Result<std::uint32_t> read_port(Port port) noexcept {
    if (std::to_underlying(port) % sizeof(std::uint32_t) != 0) {
        return fail(std::errc::invalid_argument);
    }
    return abi::port_read(std::to_underlying(port));
}

} // namespace r2::io
