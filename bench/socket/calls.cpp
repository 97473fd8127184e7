// Prints the processor time of each socket operation over loopback, at a usual size and at ten times that.

#include <algorithm>
#include <array>
#include <ctime>
#include <limits>
#include <string_view>
#include <vector>

#include <r2/net.hpp>

namespace {

using namespace r2::net;

constexpr Endpoint service{Ipv4Address::loopback(), 7};

/// Both ends of each of `count` connections, the client's first.
r2::task<std::vector<TcpStream>> connect_all(Stack stack, TcpListener& listener, int count) {
    std::vector<TcpStream> ends;
    for (int index = 0; index < count; ++index) {
        ends.push_back((co_await stack.connect(service)).value());
        ends.push_back((co_await listener.accept()).value());
    }
    co_return ends;
}

r2::task<> exchange(TcpStream& stream, int rounds) {
    std::array<std::byte, 64> message{};
    for (int round = 0; round < rounds; ++round) {
        (co_await stream.write(message)).value();
        (co_await stream.read_exactly(message)).value();
    }
}

r2::task<int> connections(Stack stack, int at_once) {
    constexpr int total = 4000;
    auto listener = stack.listen(service.port).value();
    for (int done = 0; done < total; done += at_once) {
        co_await connect_all(stack, listener, at_once);
    }
    co_return total;
}

r2::task<int> messages(Stack stack, int connections) {
    constexpr int total = 32'000;
    auto listener = stack.listen(service.port).value();
    auto ends = co_await connect_all(stack, listener, connections);
    r2::TaskGroup tasks;
    for (TcpStream& end : ends) {
        tasks.spawn(exchange(end, total / (2 * connections)));
    }
    co_await tasks.join();
    co_return total;
}

r2::task<int> datagrams(Stack stack, int sockets) {
    constexpr int total = 32'000;
    std::vector<UdpSocket> bound;
    for (int index = 0; index < sockets; ++index) {
        bound.push_back(stack.bind_udp().value());
    }
    std::array<std::byte, 64> message{};
    for (int done = 0; done < total; ++done) {
        UdpSocket& socket = bound[done % sockets];
        socket.send({service.address, socket.port()}, message).value();
        (co_await socket.receive(message)).value();
    }
    co_return total;
}

r2::task<int> pings(Stack stack, int size) {
    constexpr int total = 16'000;
    for (int done = 0; done < total; ++done) {
        (co_await stack.ping(service.address, {.size = static_cast<std::uint16_t>(size)})).value();
    }
    co_return total;
}

using Work = r2::task<int> (*)(Stack, int);

double best_nanoseconds(Work work, int size) {
    double best = std::numeric_limits<double>::max();
    for (int trial = 0; trial < 5; ++trial) {
        const Stack stack = open({.link = LinkType::loopback, .buffer_memory = 8U << 20U}).value();
        const std::clock_t start = std::clock();
        const int operations = r2::run(work(stack, size));
        best = std::min(best, static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / operations);
    }
    return best;
}

void report(std::string_view name, std::string_view unit, Work work, int size) {
    fmt::print("{}|{}|{}|{}|{}\n", name, unit, size, best_nanoseconds(work, size),
               best_nanoseconds(work, size * 10));
}

} // namespace

int main() {
    const r2::VirtualTime time;
    report("TCP connect, accept and close", "at once", connections, 16);
    report("TCP write and read of 64 bytes", "connections", messages, 16);
    report("UDP send and receive of 64 bytes", "sockets", datagrams, 4);
    report("Ping", "bytes", pings, 56);
}
