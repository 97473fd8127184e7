#include "measure.hpp"

#include <r2/task.hpp>

#include <array>
#include <string>
#include <utility>

using namespace std::chrono_literals;
using bench::operations;
using r2::Channel;
using r2::task;

namespace {

task<> increment(int& counter) {
    ++counter;
    co_return;
}

task<int> spawn_and_join() {
    int finished = 0;
    while (finished < operations) {
        std::array<r2::Job<>, bench::batch> jobs;
        for (auto& job : jobs) {
            job = r2::spawn(increment(finished));
        }
        for (auto& job : jobs) {
            co_await job;
        }
    }
    co_return finished;
}

task<> add_one(Channel<int>& requests, Channel<int>& replies) {
    while (const auto number = co_await requests.receive()) {
        co_await replies.send(*number + 1);
    }
}

task<> add_one_by_select(Channel<int>& requests, Channel<int>& replies) {
    Channel<int> silent;
    while (true) {
        const auto outcome = co_await r2::select(requests.receive(), silent.receive());
        co_await replies.send(std::get<0>(outcome).value_or(0) + 1);
    }
}

task<> add_one_with_timeout(Channel<int>& requests, Channel<int>& replies) {
    while (true) {
        const auto number = co_await r2::with_timeout(1h, requests.receive());
        co_await replies.send(number->value_or(0) + 1);
    }
}

using Server = task<> (*)(Channel<int>&, Channel<int>&);

/// The servers take turns, since a channel serves its waiters in order.
task<int> round_trips(Server server, int server_count) {
    Channel<int> requests;
    Channel<int> replies;
    r2::TaskGroup servers;
    for (int index = 0; index < server_count; ++index) {
        servers.spawn(server(requests, replies));
    }
    int number = 0;
    for (int trip = 0; trip < operations; ++trip) {
        co_await requests.send(number);
        number = (co_await replies.receive()).value_or(0);
    }
    co_return number;
}

} // namespace

int main() {
    bench::measure("spawn", [] { return r2::run(spawn_and_join()); });
    bench::measure("round_trip", [] { return r2::run(round_trips(add_one, 1)); });
    for (const auto& [name, server] : std::array<std::pair<std::string, Server>, 3>{
             {{"waiters", add_one}, {"select", add_one_by_select}, {"timeout", add_one_with_timeout}}}) {
        for (const int count : {1'000, 10'000}) {
            bench::measure((name + "_" + std::to_string(count)).c_str(),
                           [server = server, count] { return r2::run(round_trips(server, count)); });
        }
    }
}
