// What the standard asks for, and newlib or the kernel lacks.

#include <r2/random.hpp>

#include <ctime>

extern "C" {

/// `std::random_device` on a CPU without RDRAND, where its `entropy()` is 0.
unsigned int __r2_random_device() noexcept {
    return static_cast<unsigned int>(r2::random_seed());
}

int timespec_get(timespec* time, int base) {
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}
}
