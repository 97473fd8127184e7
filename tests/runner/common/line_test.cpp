#include "net/line.hpp"

#include <catch2/catch.hpp>
#include <cstring>

using namespace r2run;
using namespace std::chrono_literals;

namespace {

constexpr Clock::time_point start{1s};

/// Sends numbered frames a millisecond apart, and gives the numbers in their order of arrival.
std::vector<int> arrivals(const net::Impairment& impairment, std::uint64_t seed, int count = 2000) {
    net::Line line(impairment, seed);
    for (int number = 0; number < count; ++number) {
        line.send(std::as_bytes(std::span(&number, 1)), start + number * 1ms);
    }
    std::vector<int> numbers;
    for (; !line.empty(); line.pop()) {
        std::memcpy(&numbers.emplace_back(), line.front().data(), sizeof(int));
    }
    return numbers;
}

} // namespace

TEST_CASE("a line delays frames and keeps their order") {
    net::Line line({.delay = 5ms}, 1);
    CHECK(line.next_arrival() == Clock::time_point::max());
    line.send(bytes_of("first"), start);
    line.send(bytes_of("second"), start);
    CHECK(line.next_arrival() == start + 5ms);
    CHECK(as_text(line.front()) == "first");
}

TEST_CASE("a line loses the share asked for, as the seed decides") {
    const auto arrived = arrivals({.loss = 0.1}, 1);
    CHECK(arrived.size() == Approx(1800).margin(50));
    CHECK(std::ranges::is_sorted(arrived));
    CHECK(arrived == arrivals({.loss = 0.1}, 1));
    CHECK(arrived != arrivals({.loss = 0.1}, 2));
    CHECK(arrivals({.loss = 1}, 1).empty());
}

TEST_CASE("reordering loses nothing") {
    const auto arrived = arrivals({.delay = 5ms, .reorder = 0.1}, 1);
    CHECK(arrived.size() == 2000);
    CHECK_FALSE(std::ranges::is_sorted(arrived));
}

TEST_CASE("a line that nobody reads stops growing") {
    CHECK(arrivals({}, 1, 5000).size() == net::Line::capacity);
}
