// The workloads, written as a user would write them, with every default.

#include <r2/net/stack.hpp>
#include <r2/task.hpp>

#include "workload.hpp"

namespace {

using namespace r2::net;

r2::task<bool> step(TcpStream& stream, const Workload& work) {
    if (work.kind == Workload::Kind::download) {
        co_return (co_await stream.read(work.buffer)).value_or(0) != 0;
    }
    if (work.kind == Workload::Kind::reply) {
        if (!co_await stream.read_exactly(work.buffer)) {
            co_return false;
        }
    }
    co_return (co_await stream.write(work.buffer)).has_value();
}

r2::task<> serve(const Stack& stack, const Workload& work) {
    const Endpoint host{{10, 3, 4, 1}, work.port};
    auto stream = co_await stack.connect(host);
    for (bool is_open = stream.has_value(); is_open;) {
        is_open = co_await step(*stream, work);
    }
}

} // namespace

int main(int argc, char** argv) {
    const Workload work{std::span{argv, argv + argc}};
    const auto stack = open({.address = {10, 3, 4, 2}});
    if (!stack) {
        return 1;
    }
    r2::TaskGroup clients;
    for (std::size_t index = 0; index != work.connections; ++index) {
        clients.spawn(serve(*stack, work));
    }
    r2::run(clients.join());
}
