// Boost.Fiber at its fastest: pooled stacks, and whichever kind of channel wins.

#include "measure.hpp"

#include <boost/fiber/all.hpp>

#include <array>

using bench::operations;
namespace fibers = boost::fibers;

namespace {

int spawn_and_join() {
    const fibers::pooled_fixedsize_stack stacks(16 * 1024);
    int finished = 0;
    while (finished < operations) {
        std::array<fibers::fiber, bench::batch> jobs;
        for (auto& job : jobs) {
            job = fibers::fiber(std::allocator_arg, fibers::pooled_fixedsize_stack(stacks),
                                [&finished] { ++finished; });
        }
        for (auto& job : jobs) {
            job.join();
        }
    }
    return finished;
}

template <typename Channel, typename... Capacity>
int round_trips(Capacity... capacity) {
    Channel requests{capacity...};
    Channel replies{capacity...};
    fibers::fiber server([&] {
        for (const int number : requests) {
            replies.push(number + 1);
        }
    });
    int number = 0;
    for (int trip = 0; trip < operations; ++trip) {
        requests.push(number);
        number = replies.value_pop();
    }
    requests.close();
    server.join();
    return number;
}

} // namespace

int main() {
    bench::measure("spawn", spawn_and_join);
    bench::measure("round_trip", [] { return round_trips<fibers::unbuffered_channel<int>>(); });
    bench::measure("round_trip", [] { return round_trips<fibers::buffered_channel<int>>(std::size_t{2}); });
}
