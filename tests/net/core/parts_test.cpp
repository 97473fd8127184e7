// Parts of TCP whose behaviour a transcript cannot show well.

#include <random>

#include <catch2/catch.hpp>

#include "tcp/cubic.hpp"
#include "tcp/syn_cookie.hpp"
#include "tcp/timer_queue.hpp"

using namespace std::chrono_literals;
using namespace r2::net;

TEST_CASE("after a loss the window follows CUBIC's curve, or Reno's line where that is higher", "[parts]") {
    constexpr std::uint32_t mss = 1000;
    const auto segments_after = [](Time duration, Time rtt) {
        detail::Cubic cubic;
        cubic.start(mss);
        cubic.on_sent(1000 * mss);
        cubic.on_acknowledged(990 * mss, 0ms, rtt);
        cubic.on_loss();
        for (Time now{}; now < duration; now += rtt) {
            cubic.on_sent(cubic.window());
            cubic.on_acknowledged(cubic.window(), now, rtt);
        }
        return cubic.window() / double{mss};
    };
    // RFC 9438, equation 1: 1000 + 0.4 (t - K)^3, where K is the cube root of 300 / 0.4, or 9.09 s.
    CHECK(segments_after(0s, 100ms) == 700);
    CHECK(segments_after(4s, 100ms) == Approx(947.4).margin(1));
    CHECK(segments_after(9s, 100ms) == Approx(1000).margin(1));
    CHECK(segments_after(15s, 100ms) == Approx(1082.8).margin(1));
    // 0.53 segments for each of 500 round trips.
    CHECK(segments_after(500ms, 1ms) == Approx(965).margin(1));
}

TEST_CASE("a SYN cookie keeps the options, and fits only its own SYN and time", "[parts]") {
    const detail::Secret secret{{1, 2}};
    const detail::Flow flow{{{10, 0, 0, 1}, 80}, {{10, 0, 0, 2}, 5000}};
    const auto at = [&](Time now, std::uint32_t peer_initial = 7) {
        return detail::SynCookies{secret, flow, {peer_initial}, now};
    };
    const wire::Seq cookie = at(60s).make({1400, 7, true});
    const wire::TcpHeaderOptions options = at(120s).check(cookie).value();
    CHECK(options.mss == 1380);
    CHECK(options.window_scale == 7);
    CHECK(options.sack_permitted);
    CHECK_FALSE(at(130s).check(cookie));
    CHECK_FALSE(at(60s, 8).check(cookie));
    CHECK_FALSE(at(60s).check(cookie + 1));

    const wire::TcpHeaderOptions plain = at(0s).check(at(0s).make({})).value();
    CHECK(plain.mss == 536);
    CHECK_FALSE(plain.window_scale);
    CHECK_FALSE(plain.sack_permitted);
}

TEST_CASE("the timer queue agrees with a search for the minimum", "[parts]") {
    std::mt19937 random{1};
    std::array<detail::Timer, 50> timers{};
    std::vector<Time> deadlines(timers.size(), never);
    detail::TimerQueue queue;
    for (int step = 0; step != 5000; ++step) {
        const bool takes_earliest = queue.earliest() != nullptr && random() % 4 == 0;
        const std::size_t index =
            takes_earliest ? queue.earliest() - timers.data() : random() % timers.size();
        deadlines[index] = random() % 5 == 0 ? never : Time{random() % 200};
        queue.set(timers.at(index), deadlines[index]);
        REQUIRE(queue.next_deadline() == std::ranges::min(deadlines));
    }
}
