#include <random>

#include "link/platform.hpp"

namespace r2::net::platform {

Result<std::unique_ptr<Link>> open_ethernet() {
    return fail(Error::no_network_card);
}

Result<std::unique_ptr<Link>> open_slip() {
    return fail(Error::no_network_card);
}

std::uint64_t random_seed() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>()(device);
}

} // namespace r2::net::platform
