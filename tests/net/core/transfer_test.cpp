// Whole connections between two stacks, or within one.

#include <list>
#include <set>

#include <catch2/catch.hpp>

#include "network.hpp"

using namespace std::chrono_literals;
using namespace r2::net;
using namespace r2::net::test;

namespace {

constexpr Endpoint server{{10, 0, 0, 2}, 80};

/// Connections from `a` that each carry a stream both ways.
struct Exchange {
    Exchange(Host& client, Host& listener, std::size_t up, std::size_t down, const TcpOptions& options = {},
             std::size_t count = 1, Endpoint target = server)
        : acceptor(TcpAcceptor::listen(*listener.interface, target.port, options).value()),
          up(up),
          down(down) {
        for (std::size_t index = 0; index != count; ++index) {
            clients.push_back({TcpSocket::connect(*client.interface, target, options).value(), up});
        }
    }

    void accept() {
        while (auto socket = acceptor.accept()) {
            servers.push_back({std::move(*socket), down});
        }
    }

    bool step() {
        accept();
        bool is_done = servers.size() == clients.size();
        for (std::list<Transfer>* side : {&clients, &servers}) {
            for (Transfer& transfer : *side) {
                transfer.pump();
                is_done = is_done && transfer.is_done();
            }
        }
        return is_done;
    }

    void complete(Network& network) {
        REQUIRE(network.run([&] { return step(); }));
        for (const auto& [side, expected] : {std::pair{&clients, down}, {&servers, up}}) {
            for (const Transfer& transfer : *side) {
                REQUIRE(transfer.error == std::error_code{});
                REQUIRE(transfer.received == expected);
                REQUIRE(transfer.is_intact);
            }
        }
    }

    TcpAcceptor acceptor;
    std::size_t up;
    std::size_t down;
    std::list<Transfer> clients;
    std::list<Transfer> servers;
};

Time time_to_upload(std::size_t size, const Impairment& impairment) {
    Network network{impairment};
    Exchange{network.a, network.b, size, 0}.complete(network);
    return network.now;
}

/// While it lives, this share of the stack's allocations fails.
struct Shortage {
    explicit Shortage(unsigned failing_percent) {
        percent = failing_percent;
        random.seed(percent);
    }
    Shortage(const Shortage&) = delete;
    Shortage& operator=(const Shortage&) = delete;
    ~Shortage() { percent = 0; }

    static bool strikes() { return random() % 100 < percent; }

    static inline unsigned percent = 0;
    static inline std::minstd_rand random;
};

} // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return Shortage::strikes() ? nullptr : operator new(size);
}

void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return Shortage::strikes() ? nullptr : operator new[](size);
}

TEST_CASE("every byte arrives over a grid of loss, duplication, reordering, corruption and delay",
          "[transfer]") {
    const unsigned loss = GENERATE(0, 2, 15);
    const unsigned duplication = GENERATE(0, 10);
    const unsigned reordering = GENERATE(0, 20);
    const unsigned corruption = GENERATE(0, 5);
    const int delay = GENERATE(0, 5, 150);
    const std::uint32_t buffer = GENERATE(3000, 131'072);
    CAPTURE(loss, duplication, reordering, corruption, delay, buffer);

    Network network{{loss, duplication, reordering, corruption, Time{delay}},
                    machine(1),
                    machine(2),
                    loss + duplication + reordering + corruption + buffer};
    network.a.interface->add_neighbor(server.address, machine(2).mac);
    const TcpOptions options{.receive_buffer = buffer, .send_buffer = buffer, .timeout = 30min};
    Exchange{network.a, network.b, 150'001, 90'007, options}.complete(network);
}

TEST_CASE("throughput in virtual time, at a round trip of 10 ms", "[transfer]") {
    constexpr std::size_t size = 3'000'000;
    // A window of 128 KiB allows 13 MB/s. Reno's formula gives 1.8 MB/s at 1% loss and 0.8 at 5%.
    CHECK(time_to_upload(size, {.delay = 5ms}) < 320ms);
    CHECK(time_to_upload(size, {.loss = 1, .delay = 5ms}) < 1900ms);
    CHECK(time_to_upload(size, {.loss = 5, .delay = 5ms}) < 6000ms);
    CHECK(time_to_upload(size, {.duplication = 10, .delay = 5ms}) < 400ms);
}

TEST_CASE("many connections share a small memory budget and all finish", "[transfer]") {
    InterfaceOptions first = machine(1);
    InterfaceOptions second = machine(2);
    first.buffer_memory = second.buffer_memory = 100'000;
    Network network{{.loss = 1}, first, second};
    Exchange{network.a, network.b, 20'000, 30'000, {}, 100}.complete(network);
}

TEST_CASE("the budget bounds what all connections hold", "[transfer]") {
    InterfaceOptions options = machine(1);
    options.buffer_memory = 200'000;
    Network network{{}, options};
    Exchange exchange{network.a, network.b, 10'000'000, 0, {}, 20};
    std::size_t held = 0;
    for (Transfer& client : exchange.clients) {
        while (client.write()) {
        }
        CHECK(client.written >= 2048);
        held += client.written;
    }
    CHECK(held <= 200'000 + 20 * 2048);
}

TEST_CASE("two full peers exchange only spaced probes, and resume when read", "[transfer][known-fault]") {
    Network network;
    Exchange exchange{network.a, network.b, 50'000, 50'000, {.receive_buffer = 4096, .send_buffer = 4096}};
    const auto write_only = [&] {
        exchange.accept();
        exchange.clients.front().write();
        if (!exchange.servers.empty()) {
            exchange.servers.front().write();
        }
        return false;
    };
    network.run(write_only, 1s);
    const std::size_t frames_before = network.frames_carried;
    network.run(write_only, 10s);
    const std::size_t probes_and_answers = network.frames_carried - frames_before;
    CHECK(probes_and_answers >= 4);
    CHECK(probes_and_answers <= 20);
    exchange.complete(network);
}

TEST_CASE("a link with one frame buffer and stale lengths still delivers every byte", "[transfer]") {
    // Level 1: a frame arrives each tick, the program runs every third, and finds the newest frame under each
    // of the queued lengths.
    InterfaceOptions options = machine(1);
    options.mtu = 1498;
    options.max_window_segments = GENERATE(0, 1);
    Host client{options};
    Host peer{machine(2)};
    Exchange exchange{client, peer, 40'000, 100'000};
    Buffer shared(2048);
    std::vector<std::size_t> lengths;
    Time now{};
    for (; !exchange.step(); now += 10ms) {
        REQUIRE(now < 10min);
        if (!peer.sent.empty()) {
            const Buffer frame = peer.take();
            std::ranges::copy(frame, shared.begin());
            lengths.push_back(frame.size() + 4);
        }
        if (now % 30ms == 0ms) {
            for (const std::size_t length : std::exchange(lengths, {})) {
                client.interface->receive(std::span{shared}.first(length), now);
            }
            client.interface->poll(now);
        }
        while (!client.sent.empty()) {
            peer.interface->receive(client.take(), now);
        }
        peer.interface->poll(now);
    }
    CHECK(exchange.clients.front().received == 100'000);
    CHECK(exchange.clients.front().is_intact);
    CHECK(exchange.servers.front().received == 40'000);
    CHECK(exchange.servers.front().is_intact);
}

TEST_CASE("loopback carries a stream without the link, and without losing a packet", "[transfer]") {
    const Ipv4Address address = GENERATE(Ipv4Address::loopback(), Ipv4Address{10, 0, 0, 1});
    Network network;
    Exchange{network.a, network.a, 600'000, 600'000, {}, 3, {address, 80}}.complete(network);
    CHECK(network.frames_carried == 0);
    CHECK(network.now < 100ms);

    const TcpSocket refused = TcpSocket::connect(*network.a.interface, {address, 81}).value();
    network.wait(0ms);
    CHECK(refused.connected().error() == Error::connection_refused);
}

TEST_CASE("a flood of half-open connections does not lock out a real one", "[transfer]") {
    InterfaceOptions options = machine(2);
    options.max_connections = GENERATE(4, 512);
    Network network{{.delay = 5ms}, machine(1), options};
    network.b.interface->add_neighbor({10, 0, 0, 66}, machine(66).mac);
    Exchange exchange{network.a, network.b, 200'000, 200'000};
    std::uint16_t port = 1;
    const auto flood = [&] {
        for (int count = 0; count != 40 && port < 2000; ++count) {
            const Buffer syn =
                tcp_packet({10, 0, 0, 66}, server.address,
                           {.source_port = port++, .destination_port = 80, .flags = wire::TcpSegment::syn});
            network.b.interface->receive(
                ethernet_frame({options.mac, machine(66).mac, wire::EtherType::ipv4}, syn), network.now);
        }
        return exchange.step();
    };
    REQUIRE(network.run(flood, 200ms)); // No SYN was repeated, and the cookie kept the window scale.
    exchange.complete(network);
}

TEST_CASE("connections beyond the backlog wait until one is accepted", "[transfer]") {
    Network network;
    TcpAcceptor acceptor = TcpAcceptor::listen(*network.b.interface, 80, {}, 1).value();
    const TcpSocket first = TcpSocket::connect(*network.a.interface, server).value();
    network.wait(100ms);
    const TcpSocket second = TcpSocket::connect(*network.a.interface, server).value();
    network.wait(100ms);
    CHECK(second.connected().error() == Error::would_block);
    const TcpSocket accepted = acceptor.accept().value();
    CHECK(accepted.remote() == first.local());
    network.wait(1s);
    CHECK(second.connected());

    {
        const TcpAcceptor closing = std::move(acceptor);
    }
    network.wait(100ms);
    CHECK(second.peek().error() == Error::connection_reset);
    CHECK(first.state() == TcpState::established);
}

TEST_CASE("TIME-WAIT makes room, but live connections are limited", "[transfer]") {
    InterfaceOptions options = machine(1);
    options.max_connections = 2;
    Network network{{}, options};
    for (int round = 0; round != 5; ++round) {
        Exchange{network.a, network.b, 10, 5000}.complete(network);
    }
    const Exchange live{network.a, network.b, 0, 0, {}, 2};
    CHECK(TcpSocket::connect(*network.a.interface, server).error() == Error::too_many_connections);
}

TEST_CASE("a named local port is shared between peers, but not between two live connections", "[transfer]") {
    Network network;
    Interface& interface = *network.a.interface;
    const auto first = TcpSocket::connect(interface, server, {}, 7000);
    CHECK(interface.uses_tcp_port(7000));
    CHECK(TcpSocket::connect(interface, server, {}, 7000).error() == Error::address_in_use);
    CHECK(TcpSocket::connect(interface, {server.address, 81}, {}, 7000));
    network.wait(100ms);
    CHECK_FALSE(interface.uses_tcp_port(7000));
}

TEST_CASE("ports and sequence numbers differ from run to run", "[transfer][known-fault]") {
    std::set<std::uint16_t> ports;
    std::set<std::uint32_t> numbers;
    for (std::uint64_t run = 0; run != 8; ++run) {
        InterfaceOptions options = machine(1, Medium::ip);
        options.seed = {run, 0};
        Host host{options};
        const TcpSocket fixed = TcpSocket::connect(*host.interface, server, {}, 7000).value();
        ports.insert(TcpSocket::connect(*host.interface, server)->local().port);
        host.interface->poll(0ms);
        const Buffer syn = host.take();
        numbers.insert(wire::TcpSegment::parse(wire::Ipv4Packet::parse(syn)->payload)->sequence.value);
    }
    CHECK(ports.size() == 8);
    CHECK(numbers.size() == 8);
}

TEST_CASE("a program that acts only when woken never stalls", "[transfer]") {
    Network network{{.loss = 3, .reordering = 5}};
    Exchange exchange{network.a, network.b, 300'000, 300'000, {.receive_buffer = 8000, .send_buffer = 8000}};
    std::array<bool, 3> is_woken{true, false, false};
    const auto waker = [&](std::size_t index) {
        return Waker{[](void* flag) { *static_cast<bool*>(flag) = true; }, &is_woken.at(index)};
    };
    exchange.clients.front().socket.set_waker(waker(0));
    exchange.acceptor.set_waker(waker(1));
    REQUIRE(network.run([&] {
        if (std::exchange(is_woken[0], false)) {
            exchange.clients.front().pump();
        }
        if (std::exchange(is_woken[1], false)) {
            exchange.accept();
            exchange.servers.front().socket.set_waker(waker(2));
            is_woken[2] = true;
        }
        if (std::exchange(is_woken[2], false)) {
            exchange.servers.front().pump();
        }
        return exchange.clients.front().is_done() && exchange.servers.front().is_done();
    }));
    exchange.complete(network);
}

TEST_CASE("sockets fail when their address or interface goes, and the peer is told", "[transfer]") {
    Network network;
    Exchange exchange{network.a, network.b, 1, 1};
    network.wait(100ms);
    exchange.accept();
    const TcpSocket& client = exchange.clients.front().socket;

    SECTION("a new address") {
        network.a.interface->set_ipv4(machine(1).ipv4);
        CHECK(client.state() == TcpState::established);
        network.a.interface->set_ipv4(machine(9).ipv4);
        CHECK(client.peek().error() == Error::network_down);
    }
    SECTION("a destroyed interface") {
        DatagramSocket udp = DatagramSocket::udp(*network.b.interface).value();
        network.b.interface.reset();
        network.a.interface->receive(network.b.take(), network.now);
        CHECK(client.peek().error() == Error::connection_reset);
        CHECK(exchange.servers.front().socket.peek().error() == Error::network_down);
        CHECK(exchange.acceptor.accept().error() == Error::network_down);
        CHECK(udp.receive({}).error() == Error::network_down);
        CHECK(udp.send(server, {}).error() == Error::network_down);
    }
}

TEST_CASE("a late poll runs every overdue timer", "[transfer]") {
    Network network;
    Exchange exchange{network.a, network.b, 5000, 0};
    network.wait(100ms);
    exchange.clients.front().write();
    for (Time now = 1s; now != 5s; now += 1s) {
        network.a.interface->poll(now);
        CHECK(network.a.interface->next_deadline() > now);
    }
}

TEST_CASE("a shortage of memory delays transfers, but damages none", "[transfer]") {
    Network network{{.loss = 2, .reordering = 10}};
    Exchange exchange{network.a, network.b, 200'000, 200'000, {.timeout = 30min}, 4};
    {
        const Shortage total{100};
        CHECK(TcpSocket::connect(*network.a.interface, server).error() == Error::out_of_memory);
        CHECK(TcpAcceptor::listen(*network.a.interface, 1).error() == Error::out_of_memory);
        CHECK(DatagramSocket::udp(*network.a.interface).error() == Error::out_of_memory);
        CHECK(Interface::open(network.a, {}).error() == Error::out_of_memory);
    }
    const Shortage partial{GENERATE(20U, 50U)};
    exchange.complete(network);
}
