#include <r2/task/select.hpp>

#include <random>

namespace r2::detail {

std::size_t pick_first_case(std::size_t count) noexcept {
    static std::minstd_rand engine;
    return engine() % count;
}

} // namespace r2::detail
