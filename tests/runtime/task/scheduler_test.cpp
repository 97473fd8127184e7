#include "support.hpp"

#include <catch2/catch.hpp>

#include <functional>
#include <memory>
#include <ranges>
#include <stdexcept>
#include <vector>

// `run` and `spawn` keep a lambda alive for as long as its coroutine.
// NOLINTBEGIN(cppcoreguidelines-avoid-capturing-lambda-coroutines)

using namespace std::chrono_literals;
using namespace task_test;
using r2::task;

namespace {

task<int> throw_after(r2::Clock::duration delay) {
    co_await r2::sleep_for(delay);
    throw std::runtime_error("broken");
}

task<int> identity(int value) {
    co_return value;
}

task<int> depth_of(int levels, task<> (*bottom)()) {
    if (levels == 0) {
        co_await bottom();
        co_return 0;
    }
    co_return 1 + co_await depth_of(levels - 1, bottom);
}

task<> nothing() {
    co_return;
}

task<> nested_witnesses(std::string& log, char mark) {
    const Witness witness(log, mark);
    if (mark == 'c') {
        co_await wait_for_ever();
    }
    co_await nested_witnesses(log, static_cast<char>(mark + 1));
}

task<> log_after(std::string& log, char mark, r2::Clock::duration delay) {
    co_await r2::sleep_for(delay);
    log += mark;
}

class FunctionPoller : public r2::Poller {
public:
    using Function = std::function<r2::Clock::time_point(r2::Clock::time_point)>;
    explicit FunctionPoller(Function function) : function_(std::move(function)) {}
    r2::Clock::time_point poll(r2::Clock::time_point now) override { return function_(now); }

private:
    Function function_;
};

r2::generator<int> naturals(std::string& log) {
    const Witness witness(log, 'g');
    for (int number = 0;; ++number) {
        co_yield number;
    }
}

} // namespace

TEST_CASE_METHOD(Fixture, "run gives the result or the exception") {
    CHECK(r2::run(identity(7)) == 7);
    CHECK(*r2::run([]() -> task<std::unique_ptr<int>> { co_return std::make_unique<int>(3); }) == 3);
    CHECK_THROWS_WITH(r2::run(throw_after(1ms)), "broken");
}

TEST_CASE_METHOD(Fixture, "a task that is never started does nothing") {
    std::string log;
    {
        const auto unused = nested_witnesses(log, 'a');
    }
    {
        const auto cancelled = r2::spawn(nested_witnesses(log, 'a'));
    }
    r2::poll();
    CHECK(log.empty());
}

TEST_CASE_METHOD(Fixture, "long runs and deep chains of awaits use no stack") {
#ifdef __r2__
    constexpr int depth = 5'000;
#else
    constexpr int depth = 300'000;
#endif
    CHECK(r2::run([]() -> task<int> {
              int sum = 0;
              for (int step = 0; step < 300'000; ++step) {
                  sum += co_await identity(1);
              }
              co_return sum;
          }) == 300'000);
    CHECK(r2::run(depth_of(depth, nothing)) == depth);
    CHECK(r2::run(r2::with_timeout(1s, depth_of(depth, wait_for_ever))).error() == std::errc::timed_out);
}

TEST_CASE_METHOD(Fixture, "a task without locals may await in a condition") {
    const auto classify = [](int value) -> task<int> {
        if (co_await value_after(1ms, value) == 0) {
            co_return -1;
        }
        while (co_await identity(value) > 2) {
            --value;
        }
        switch (co_await identity(value)) {
        case 2: co_return 20;
        default: co_return 10;
        }
    };
    CHECK(r2::run(classify(0)) == -1);
    CHECK(r2::run(classify(1)) == 10);
    CHECK(r2::run(classify(5)) == 20);
    CHECK(r2::run(r2::with_timeout(0ms, classify(5))).error() == std::errc::timed_out);
}

TEST_CASE_METHOD(Fixture, "jobs run side by side and are counted") {
    auto slow = r2::spawn(value_after(30ms, 1));
    auto quick = r2::spawn(value_after(20ms, 2));
    CHECK(r2::live_tasks() == 2);
    CHECK(r2::run(slow.join()) == 1);
    CHECK(quick.done());
    CHECK(r2::live_tasks() == 0);
    CHECK(r2::run(quick.join()) == 2);
    CHECK(elapsed_ms() == 30);
    CHECK_THROWS_AS(r2::run(quick.join()), r2::TaskError);
}

TEST_CASE_METHOD(Fixture, "an exception reaches the joiner") {
    auto job = r2::spawn(throw_after(5ms));
    CHECK_THROWS_WITH(r2::run([&]() -> task<> { co_await job; }), "broken");
}

TEST_CASE_METHOD(Fixture, "a spawned lambda keeps its captures") {
    auto job = r2::spawn([text = std::string(100, 'x')]() -> task<std::size_t> {
        co_await r2::yield();
        co_return text.find_last_of('x');
    });
    CHECK(r2::run(job.join()) == 99);
}

TEST_CASE_METHOD(Fixture, "cancelling destroys locals at once, innermost first, and tells the joiner") {
    std::string log;
    auto job = r2::spawn(nested_witnesses(log, 'a'));
    auto joiner = r2::spawn(job.join());
    r2::poll();
    CHECK_THROWS_AS(job.join(), r2::TaskError);
    job.cancel();
    CHECK(log == "cba");
    CHECK(r2::run(joiner.join()).error() == std::errc::operation_canceled);
    CHECK(r2::run(job.join()).error() == std::errc::operation_canceled);
}

TEST_CASE_METHOD(Fixture, "cancelling a finished job keeps its result") {
    auto job = r2::spawn(identity(4));
    r2::poll();
    job.cancel();
    CHECK(r2::run(job.join()) == 4);
}

TEST_CASE_METHOD(Fixture, "a task that cancels itself stops at its next wait") {
    std::string log;
    r2::Job<> job;
    job = r2::spawn([&]() -> task<> {
        const Witness witness(log, 'd');
        job.cancel();
        log += 'a';
        co_await r2::yield();
        log += 'b';
    });
    r2::run(r2::sleep_for(1ms));
    CHECK(log == "ad");
}

TEST_CASE_METHOD(Fixture, "a detached task goes on in the next run") {
    std::string log;
    r2::spawn(log_after(log, 'x', 15ms)).detach();
    r2::run(r2::sleep_for(10ms));
    CHECK(log.empty());
    r2::run(r2::sleep_for(10ms));
    CHECK(log == "x");
}

TEST_CASE_METHOD(Fixture, "a deadlock is reported, and leaves the scheduler usable") {
    r2::Channel<int> silent;
    CHECK_THROWS_WITH(r2::run(silent.receive()), Catch::StartsWith("deadlock"));
    CHECK_FALSE(silent.has_receiver());
    CHECK(r2::run(identity(1)) == 1);
}

TEST_CASE_METHOD(Fixture, "a blocking call inside a task is refused") {
    CHECK_FALSE(r2::in_task());
    CHECK_THROWS_WITH(r2::run([]() -> task<int> { co_return r2::run(identity(1)); }),
                      Catch::Contains("inside a task"));
}

TEST_CASE_METHOD(Fixture, "sleepers wake by deadline, then by arrival") {
    std::string log;
    r2::TaskGroup group;
    group.spawn(log_after(log, 'c', 30ms));
    group.spawn(log_after(log, 'a', 10ms));
    group.spawn(log_after(log, 'b', 10ms));
    r2::run(group.join());
    CHECK(log == "abc");
}

TEST_CASE_METHOD(Fixture, "durations round up and saturate") {
    CHECK(r2::deadline_after(1ns) == r2::now() + 1ms);
    CHECK(r2::deadline_after(std::chrono::duration<double>(0.0015)) == r2::now() + 2ms);
    CHECK(r2::deadline_after(std::chrono::hours::min()) == r2::now());
    CHECK(r2::deadline_after(std::chrono::hours::max()) == r2::never);
    CHECK(r2::deadline_after(r2::Clock::duration::max()) == r2::never);
}

TEST_CASE("a sleep never ends early in real time") {
    for (const auto span : {1ms, 7ms, 25ms}) {
        const auto start = std::chrono::steady_clock::now();
        r2::run(r2::sleep_for(span));
        CHECK(std::chrono::steady_clock::now() - start >= span);
    }
}

TEST_CASE_METHOD(Fixture, "a time-out gives the value, the exception or timed_out") {
    CHECK(r2::run(r2::with_timeout(20ms, value_after(10ms, 5))) == 5);
    CHECK(elapsed_ms() == 10);
    CHECK_THROWS_WITH(r2::run(r2::with_timeout(20ms, throw_after(10ms))), "broken");
    std::string log;
    CHECK(r2::run(r2::with_timeout(20ms, nested_witnesses(log, 'a'))).error() == std::errc::timed_out);
    CHECK(log == "cba");
    CHECK(elapsed_ms() == 40);
    CHECK(r2::poll() == r2::never);
}

TEST_CASE_METHOD(Fixture, "of nested time-outs the shorter fires") {
    const auto [outer, inner] = GENERATE(std::pair(5ms, 9ms), std::pair(9ms, 5ms), std::pair(5ms, 5ms));
    const r2::Result<> result = r2::run(r2::with_timeout(outer, r2::with_timeout(inner, wait_for_ever())));
    CHECK(result.error() == std::errc::timed_out);
    CHECK(elapsed_ms() == 5);
}

TEST_CASE_METHOD(Fixture, "work that completes at the deadline counts") {
    CHECK(r2::run(r2::with_timeout(10ms, value_after(10ms, 5))) == 5);
    CHECK(r2::run(r2::with_timeout(0ms, identity(6))) == 6);
}

TEST_CASE_METHOD(Fixture, "a time-out stops a task that only yields") {
    const auto spin = [this]() -> task<> {
        while (true) {
            time.advance(1ms);
            co_await r2::yield();
        }
    };
    CHECK(r2::run(r2::with_timeout(10ms, spin)).error() == std::errc::timed_out);
    CHECK(elapsed_ms() <= 12);
}

TEST_CASE_METHOD(Fixture, "a join that timed out can be repeated") {
    auto job = r2::spawn(value_after(30ms, 8));
    CHECK(r2::run(r2::with_timeout(10ms, job.join())).error() == std::errc::timed_out);
    CHECK(r2::run(r2::select(r2::sleep_for(10ms), job.join())).index() == 0);
    CHECK(std::get<1>(r2::run(r2::select(r2::sleep_for(1s), job.join()))) == 8);
}

TEST_CASE_METHOD(Fixture, "the scheduler sleeps until a poller's deadline") {
    r2::Event arrived;
    std::vector<long> calls;
    const FunctionPoller poller([&](r2::Clock::time_point now) {
        calls.push_back(elapsed_ms());
        if (elapsed_ms() == 40) {
            arrived.set();
        }
        return now + 20ms;
    });
    CHECK(r2::run(arrived.wait()));
    CHECK(calls == std::vector<long>{0, 20, 40, 40});
}

TEST_CASE_METHOD(Fixture, "a poller may destroy and create pollers") {
    std::unique_ptr<FunctionPoller> second;
    const FunctionPoller first([&](r2::Clock::time_point) {
        second = std::make_unique<FunctionPoller>([](r2::Clock::time_point now) { return now + 3ms; });
        return r2::never;
    });
    CHECK(r2::poll() == r2::now() + 3ms);
    CHECK(r2::poll() == r2::now() + 3ms);
}

TEST_CASE_METHOD(Fixture, "poll never sleeps and says when to call again") {
    auto job = r2::spawn(value_after(25ms, 1));
    CHECK(r2::poll() == r2::now() + 25ms);
    CHECK(elapsed_ms() == 0);
    time.advance(25ms);
    CHECK(r2::poll() == r2::never);
    CHECK(job.done());

    const auto busy = r2::spawn([]() -> task<> {
        while (true) {
            co_await r2::yield();
        }
    });
    CHECK(r2::poll() <= r2::now());
}

TEST_CASE_METHOD(Fixture, "an exception in a group cancels the rest and reaches the joiner") {
    std::string log;
    r2::TaskGroup group;
    group.spawn(nested_witnesses(log, 'c'));
    group.spawn([]() -> task<> { co_await throw_after(5ms); });
    CHECK_THROWS_WITH(r2::run(group.join()), "broken");
    CHECK(log == "c");
    group.spawn(nothing());
    CHECK_NOTHROW(r2::run(group.join()));
}

TEST_CASE_METHOD(Fixture, "a member may destroy its own group") {
    std::string log;
    auto group = std::make_unique<r2::TaskGroup>();
    group->spawn(nested_witnesses(log, 'c'));
    group->spawn([&]() -> task<> {
        co_await r2::yield();
        group.reset();
    });
    r2::run(group->join());
    CHECK(log == "c");
}

TEST_CASE("a generator is a lazy range that cleans up when dropped") {
    std::string log;
    std::vector<int> seen;
    for (const int number :
         naturals(log) | std::views::filter([](int value) { return value % 2 == 1; }) | std::views::take(3)) {
        seen.push_back(number);
    }
    CHECK(seen == std::vector{1, 3, 5});
    CHECK(log == "g");
}

TEST_CASE("a generator's exception reaches the reader") {
    auto numbers = []() -> r2::generator<int> {
        co_yield 1;
        throw std::runtime_error("broken");
    }();
    auto position = numbers.begin();
    CHECK(*position == 1);
    CHECK_THROWS_WITH(++position, "broken");
    CHECK(numbers.begin() == numbers.end());
}

// NOLINTEND(cppcoreguidelines-avoid-capturing-lambda-coroutines)
