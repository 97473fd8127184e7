// What only shows from outside the program. test_task_programs.py names a scenario as the argument.

#include <r2/console.hpp>
#include <r2/detail/stack.hpp>
#include <r2/memory.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

#include <stdexcept>
#include <string_view>
#include <vector>

using namespace std::chrono_literals;
using r2::task;

namespace {

task<> echo(r2::Channel<int>& channel) {
    const auto number = co_await channel.receive();
    co_await channel.send(number.value_or(0));
}

task<> exchange(int rounds) {
    r2::Channel<int> channel;
    for (int round = 0; round < rounds; ++round) {
        auto job = r2::spawn(echo(channel));
        co_await channel.send(round);
        co_await channel.receive();
        co_await job;
    }
}

task<> between_markers(task<> work) {
    co_await exchange(1);
    co_await r2::sleep_for(1ms);
    r2::console::write_line("begin");
    co_await std::move(work);
    r2::console::write_line("end");
}

task<> fail_later() {
    co_await r2::yield();
    throw std::runtime_error("nobody joined me");
}

task<long> scale(long id, r2::Channel<int>& numbers, long factor, long& finished) {
    const auto number = co_await numbers.receive();
    ++finished;
    co_return id + number.value_or(0) * factor;
}

/// Written without a thought for memory: four parameters, a result, and a vector that grows.
task<> crowd() {
    r2::Channel<int> numbers;
    long finished = 0;
    std::vector<r2::Job<long>> jobs;
    while (jobs.size() < 10'000) {
        jobs.push_back(r2::spawn(scale(std::ssize(jobs), numbers, 2, finished)));
    }
    for (std::size_t sent = 0; sent < jobs.size(); ++sent) {
        co_await numbers.send(1);
    }
    long sum = 0;
    for (r2::Job<long>& job : jobs) {
        sum += (co_await job).value();
    }
    r2::println("{} {}", finished, sum);
}

/// Writes where a deep recursion would, but no further, since the page below is protected.
task<> overflow_stack() {
    __r2_stack_canary.back() = 0;
    co_await r2::yield();
    r2::console::write_line("went on");
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view scenario = argc > 1 ? argv[1] : "";
    if (scenario == "warm") {
        r2::run(between_markers(exchange(1000)));
    } else if (scenario == "crowd") {
        r2::memory::allow_growth(false);
        r2::run(crowd());
    } else if (scenario == "idle") {
        r2::run(r2::sleep_for(300ms));
    } else if (scenario == "deadlock") {
        r2::Channel<int> silent;
        r2::run(silent.receive());
    } else if (scenario == "detached") {
        r2::spawn(fail_later()).detach();
        r2::run(r2::sleep_for(10s));
    } else if (scenario == "overflow") {
        r2::run(overflow_stack());
    } else {
        return 2;
    }
}
