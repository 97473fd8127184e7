#include <r2/task/select.hpp>

#include <random>

namespace r2::detail {

std::size_t pick_first_case(std::size_t count) noexcept {
    static std::minstd_rand engine; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs should repeat
    return engine() % count;
}

} // namespace r2::detail
