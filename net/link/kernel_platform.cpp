#include <r2/random.hpp>

#include "link/card_link.hpp"
#include "link/kernel.hpp"
#include "link/platform.hpp"
#include "link/serial_link.hpp"
#include "link/shared_buffer_link.hpp"

namespace r2::net::platform {

Result<std::unique_ptr<Link>> open_ethernet() {
    if (detail::CardLink::exists()) {
        return fail(Error::already_open);
    }
    const auto is_driver = kernel::take_driver_role();
    if (!is_driver) {
        return fail(is_driver.error());
    }
    if (abi::has_level_2()) {
        return std::make_unique<detail::CardLink>(*is_driver);
    }
    return std::make_unique<detail::SharedBufferLink>(*is_driver);
}

Result<std::unique_ptr<Link>> open_slip() {
    auto port = io::SerialPort::open();
    if (!port) {
        return fail(port.error() == std::errc::device_or_resource_busy ? Error::already_open : port.error());
    }
    return std::make_unique<detail::SerialLink>(std::move(*port));
}

std::uint64_t random_seed() {
    return r2::random_seed();
}

} // namespace r2::net::platform
