#include "support.hpp"

#include <catch2/catch.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

// `run` and `spawn` keep a lambda alive for as long as its coroutine.
// NOLINTBEGIN(cppcoreguidelines-avoid-capturing-lambda-coroutines)

using namespace std::chrono_literals;
using namespace task_test;
using r2::Channel;
using r2::task;

namespace {

task<> collect(Channel<int>& channel, std::vector<int>& values) {
    while (true) {
        const auto value = co_await channel.receive();
        if (!value) {
            co_return;
        }
        values.push_back(*value);
    }
}

task<> count_up(Channel<int>& channel, int count) {
    for (int value = 0; value < count; ++value) {
        co_await channel.send(value);
    }
    channel.close();
}

std::vector<int> numbers_below(std::size_t count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

task<> hold(r2::Semaphore& semaphore, std::string& log, char mark) {
    const auto permit = co_await semaphore.acquire();
    log += mark;
    co_await r2::sleep_for(10ms);
}

/// Senders and receivers that give up, retry and are cancelled at random.
struct Storm {
    static constexpr int count = 1500;

    Storm(unsigned seed, std::size_t capacity) : random(seed), left(capacity), right(capacity) {}

    r2::Clock::duration patience() { return r2::Clock::duration(random() % 4); }

    task<> sender() {
        while (next < count) {
            const int value = next++;
            bool sent = false;
            while (!sent) {
                if (random() % 2 == 0) {
                    const auto result = co_await r2::with_timeout(patience(), left.send(value));
                    sent = result.has_value();
                } else {
                    const auto outcome =
                        co_await r2::select(left.send(value), right.send(value), r2::sleep_for(1ms));
                    sent = outcome.index() != 2;
                }
                co_await r2::sleep_for(patience());
            }
        }
    }

    task<> receiver() {
        while (true) {
            std::optional<int> value;
            if (random() % 2 == 0) {
                const auto result = co_await r2::with_timeout(1ms + patience(), right.receive());
                value = result.value_or(std::nullopt);
            } else {
                const auto outcome = co_await r2::select(left.receive(), right.receive());
                value = outcome.index() == 0 ? std::get<0>(outcome) : std::get<1>(outcome);
            }
            if (value) {
                received.push_back(*value);
            }
            co_await r2::sleep_for(patience());
        }
    }

    task<> rage() {
        std::array<r2::Job<>, 4> receivers;
        r2::TaskGroup senders;
        for (int index = 0; index < 4; ++index) {
            senders.spawn(sender());
        }
        while (!senders.empty() || received.size() < count) {
            receivers.at(random() % receivers.size()) = r2::spawn(receiver());
            co_await r2::sleep_for(patience());
        }
    }

    std::minstd_rand random;
    Channel<int> left;
    Channel<int> right;
    int next = 0;
    std::vector<int> received;
};

} // namespace

TEST_CASE_METHOD(Fixture, "values arrive in order at any capacity") {
    Channel<int> channel(GENERATE(as<std::size_t>(), 0, 1, 3, 64, r2::unbounded));
    std::vector<int> values;
    const auto producer = r2::spawn(count_up(channel, 200));
    r2::run(collect(channel, values));
    CHECK(values == numbers_below(200));
}

TEST_CASE_METHOD(Fixture, "a sender waits once the buffer is full") {
    const std::size_t capacity = GENERATE(0U, 3U);
    Channel<int> channel(capacity);
    const auto producer = r2::spawn(count_up(channel, 10));
    r2::poll();
    CHECK(channel.size() == capacity);
    CHECK_FALSE(channel.try_send(99));
    CHECK(channel.try_receive() == 0);
}

TEST_CASE_METHOD(Fixture, "closing fails senders and lets receivers drain") {
    Channel<int> channel(1);
    CHECK(channel.try_send(1));
    auto blocked = r2::spawn(channel.send(2));
    r2::poll();
    channel.close();
    CHECK(r2::run(blocked.join()) == false);
    CHECK_FALSE(r2::run(channel.send(3)));
    CHECK(r2::run(channel.receive()) == 1);
    CHECK(r2::run(channel.receive()) == std::nullopt);
}

TEST_CASE_METHOD(Fixture, "a destroyed channel counts as closed, and what it delivered stays delivered") {
    auto channel = std::make_unique<Channel<int>>();
    auto first = r2::spawn(channel->receive());
    auto cancelled = r2::spawn(channel->receive());
    auto last = r2::spawn(channel->receive());
    r2::poll();
    CHECK(channel->try_send(1));
    CHECK(channel->try_send(2));
    channel.reset();
    cancelled.cancel();
    CHECK(r2::run(first.join()).value() == 1);
    CHECK(r2::run(last.join()).value() == std::nullopt);
}

TEST_CASE_METHOD(Fixture, "a failed try_send leaves a move-only value alone") {
    Channel<std::unique_ptr<int>> channel(1);
    auto value = std::make_unique<int>(2);
    CHECK(channel.try_send(std::make_unique<int>(1)));
    CHECK_FALSE(channel.try_send(std::move(value)));
    CHECK(value != nullptr); // NOLINT(bugprone-use-after-move)
    CHECK(*r2::run(channel.receive()).value_or(nullptr) == 1);
}

TEST_CASE_METHOD(Fixture, "a receiver that is cancelled before it runs gives its value back") {
    Channel<int> channel(1);
    auto cancelled = r2::spawn(channel.receive());
    r2::poll();
    CHECK(channel.try_send(1));
    CHECK(channel.try_send(2));
    cancelled.cancel();
    CHECK(channel.try_receive() == 1);
    CHECK(channel.try_receive() == 2);
}

TEST_CASE_METHOD(Fixture, "select takes exactly one of the operations") {
    Channel<int> numbers;
    Channel<std::string> words;
    auto job = r2::spawn(r2::select(numbers.receive(), words.receive(), r2::sleep_for(1s)));
    r2::poll();
    CHECK(words.try_send("word"));
    CHECK_FALSE(numbers.try_send(1));
    CHECK(std::get<1>(r2::run(job.join()).value()) == "word");
    CHECK(r2::poll() == r2::never);
}

TEST_CASE_METHOD(Fixture, "select times out, but not while something is ready") {
    Channel<int> channel(1);
    CHECK(r2::run(r2::select(channel.receive(), r2::sleep_for(50ms))).index() == 1);
    CHECK(elapsed_ms() == 50);
    for (int round = 0; round < 20; ++round) {
        CHECK(r2::run(r2::select(r2::sleep_for(0ms), channel.send(1), channel.receive())).index() ==
              1U + round % 2);
    }
}

TEST_CASE_METHOD(Fixture, "select starves no case") {
    r2::Event first;
    r2::Event second;
    first.set();
    second.set();
    std::array<int, 2> wins{};
    for (int round = 0; round < 200; ++round) {
        ++wins.at(r2::run(r2::select(first.wait(), second.wait())).index());
    }
    CHECK(std::ranges::min(wins) > 60);
}

TEST_CASE_METHOD(Fixture, "every value arrives once, whatever times out or is cancelled") {
    const unsigned seed = GENERATE(range(1U, 5U));
    const std::size_t capacity = GENERATE(0U, 2U);
    CAPTURE(seed, capacity);
    Storm storm(seed, capacity);
    CHECK(r2::run(r2::with_timeout(1min, storm.rage())));
    std::ranges::sort(storm.received);
    CHECK(storm.received == numbers_below(Storm::count));
}

TEST_CASE_METHOD(Fixture, "a mutex keeps tasks out across a wait") {
    r2::Mutex mutex;
    int counter = 0;
    r2::TaskGroup group;
    for (int worker = 0; worker < 8; ++worker) {
        group.spawn([&]() -> task<> {
            for (int step = 0; step < 50; ++step) {
                const auto lock = co_await mutex.lock();
                const int seen = counter;
                co_await r2::yield();
                counter = seen + 1;
            }
        });
    }
    r2::run(group.join());
    CHECK(counter == 400);
    CHECK(mutex.try_lock());
}

TEST_CASE_METHOD(Fixture, "a permit passes over a cancelled waiter and leaves a cancelled holder") {
    r2::Semaphore semaphore(1);
    std::string log;
    auto holder = r2::spawn(hold(semaphore, log, 'a'));
    auto skipped = r2::spawn(hold(semaphore, log, 'b'));
    auto last = r2::spawn(hold(semaphore, log, 'c'));
    r2::poll();
    holder.cancel();
    CHECK_FALSE(semaphore.try_acquire());
    skipped.cancel();
    CHECK(r2::run(last.join()));
    CHECK(log == "ac");
    CHECK(semaphore.available() == 1);
}

TEST_CASE_METHOD(Fixture, "a notification passes over a cancelled waiter") {
    auto list = std::make_unique<r2::WaitList>();
    auto skipped = r2::spawn(list->wait());
    auto woken = r2::spawn(list->wait());
    auto orphan = r2::spawn(list->wait());
    r2::poll();
    list->notify_one();
    skipped.cancel();
    CHECK(r2::run(woken.join()) == true);
    CHECK_FALSE(orphan.done());
    list->notify_all();
    list.reset();
    CHECK(r2::run(orphan.join()) == false);
}

TEST_CASE_METHOD(Fixture, "a wait group opens when its count reaches zero") {
    r2::WaitGroup group;
    CHECK(r2::run(group.wait()));
    group.add(2);
    const auto waiter = r2::spawn(group.wait());
    group.done();
    r2::poll();
    CHECK_FALSE(waiter.done());
    group.done();
    r2::poll();
    CHECK(waiter.done());
    CHECK_THROWS_AS(group.done(), r2::TaskError);
}

// NOLINTEND(cppcoreguidelines-avoid-capturing-lambda-coroutines)
