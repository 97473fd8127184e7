// A tour of tasks that checks each feature and measures what it costs. Usage: tasks [HOW_MANY_TO_PARK]

#include <r2/memory.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

#include <charconv>
#include <new>
#include <string>
#include <string_view>

using namespace std::chrono_literals;
using r2::Channel;
using r2::task;

namespace {

int failures = 0;

void report(std::string_view name, bool passed, std::string_view detail) {
    r2::println("{:<4} {:<12} {}", passed ? "ok" : "FAIL", name, detail);
    failures += passed ? 0 : 1;
}

long milliseconds_since(r2::Clock::time_point start) {
    return (r2::now() - start).count();
}

task<> send_squares(Channel<int>& channel, int count) {
    for (int number = 1; number <= count; ++number) {
        co_await channel.send(number * number);
    }
    channel.close();
}

task<> delivery() {
    Channel<int> squares;
    const auto producer = r2::spawn(send_squares(squares, 10));
    int sum = 0;
    while (const auto square = co_await squares.receive()) {
        sum += *square;
    }
    report("delivery", sum == 385, fmt::format("ten squares add up to {}", sum));
}

task<> add_received(Channel<int>& channel, std::size_t& sum) {
    const auto number = co_await channel.receive();
    sum += number.value_or(0);
}

task<> parking(std::size_t count) {
    const std::size_t before = r2::memory::heap_stats().used;
    Channel<int> gate;
    std::size_t sum = 0;
    r2::TaskGroup group;
    for (std::size_t index = 0; index < count; ++index) {
        group.spawn(add_received(gate, sum));
    }
    co_await r2::yield();
    const std::size_t each = (r2::memory::heap_stats().used - before) / count;
    const std::size_t parked = r2::live_tasks() - 1;
    for (std::size_t index = 0; index < count; ++index) {
        co_await gate.send(1);
    }
    co_await group.join();
    report("parking", parked == count && sum == count && r2::live_tasks() == 1,
           fmt::format("{} tasks at once, {} bytes each", parked, each));
}

task<> increment(int& counter) {
    ++counter;
    co_return;
}

task<> spawning() {
    constexpr int batches = 2400;
    const std::size_t before = r2::memory::heap_stats().used;
    const auto start = r2::now();
    int finished = 0;
    for (int batch = 0; batch < batches; ++batch) {
        r2::TaskGroup group;
        for (int member = 0; member < 8; ++member) {
            group.spawn(increment(finished));
        }
        co_await group.join();
    }
    const long elapsed = milliseconds_since(start);
    const std::size_t leaked = r2::memory::heap_stats().used - before;
    report("spawning", finished == 8 * batches, fmt::format("{} tasks in {} ms", finished, elapsed));
    report("churn", leaked == 0, fmt::format("{} bytes left behind", leaked));
}

task<> add_one(Channel<int>& requests, Channel<int>& replies) {
    while (const auto number = co_await requests.receive()) {
        co_await replies.send(*number + 1);
    }
}

task<> round_trips() {
    constexpr int count = 50'000;
    Channel<int> requests;
    Channel<int> replies;
    const auto server = r2::spawn(add_one(requests, replies));
    const auto start = r2::now();
    int number = 0;
    for (int trip = 0; trip < count; ++trip) {
        co_await requests.send(number);
        number = (co_await replies.receive()).value_or(0);
    }
    report("round trips", number == count, fmt::format("{} in {} ms", number, milliseconds_since(start)));
}

task<> selecting() {
    Channel<int> silent;
    Channel<std::string> words(1);
    co_await words.send("hello");
    const auto first = co_await r2::select(silent.receive(), words.receive(), r2::sleep_for(20ms));
    const auto second = co_await r2::select(silent.receive(), words.receive(), r2::sleep_for(20ms));
    report("select", first.index() == 1 && second.index() == 2, "the ready channel, then the time-out");
}

task<> add_slowly(r2::Mutex& mutex, int& total) {
    for (int step = 0; step < 500; ++step) {
        const auto lock = co_await mutex.lock();
        const int seen = total;
        co_await r2::yield();
        total = seen + 1;
    }
}

task<> locking() {
    r2::Mutex mutex;
    int total = 0;
    r2::TaskGroup group;
    for (int worker = 0; worker < 8; ++worker) {
        group.spawn(add_slowly(mutex, total));
    }
    co_await group.join();
    report("mutex", total == 4000, fmt::format("8 x 500 increments make {}", total));
}

task<> write_letter(std::string& text, char letter, bool yielding) {
    for (int step = 0; step < 3; ++step) {
        text += letter;
        if (yielding) {
            co_await r2::yield();
        }
    }
}

task<> interleaving(bool yielding) {
    std::string text;
    auto first = r2::spawn(write_letter(text, 'a', yielding));
    auto second = r2::spawn(write_letter(text, 'b', yielding));
    co_await first;
    co_await second;
    report(yielding ? "yielding" : "not yielding", text == (yielding ? "ababab" : "aaabbb"), text);
}

task<> timing() {
    const auto start = r2::now();
    co_await r2::sleep_for(50ms);
    const long elapsed = milliseconds_since(start);
    report("sleep", elapsed >= 50, fmt::format("50 ms took {}", elapsed));

    Channel<int> silent;
    const auto result = co_await r2::with_timeout(20ms, silent.receive());
    report("time-out", !result && !silent.has_receiver(), "the waiting task was cancelled");
}

task<> tour(std::size_t parked) {
    co_await delivery();
    co_await parking(parked);
    co_await spawning();
    co_await round_trips();
    co_await selecting();
    co_await locking();
    co_await interleaving(false);
    co_await interleaving(true);
    co_await timing();
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view word = argc > 1 ? argv[1] : "10000";
    unsigned parked = 0;
    if (argc > 2 || std::from_chars(word.begin(), word.end(), parked).ptr != word.end() || parked == 0) {
        r2::println("usage: tasks [HOW_MANY_TO_PARK]");
        return 2;
    }
    r2::memory::allow_growth(false);
    try {
        r2::run(tour(parked));
    } catch (const std::bad_alloc&) {
        report("parking", false, "that many do not fit in the program's 2 MiB");
    }
    return failures == 0 ? 0 : 1;
}
