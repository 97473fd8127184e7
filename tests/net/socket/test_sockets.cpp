#include <optional>
#include <random>
#include <vector>

#include "two_stacks.hpp"

using namespace std::chrono_literals;
using namespace r2::net;
using namespace r2::test;
using r2::run;
using r2::spawn;
using r2::task;

namespace {

task<> send_and_close(TcpStream stream, std::string_view text) {
    (co_await stream.write(text)).value();
}

task<> echo(TcpStream stream) {
    const auto text = co_await read_all(stream);
    (co_await stream.write(text.value())).value();
}

task<> serve_echo(TcpListener& listener) {
    r2::TaskGroup clients;
    while (auto stream = co_await listener.accept()) {
        clients.spawn(echo(std::move(*stream)));
    }
}

task<bool> is_echoed(Stack stack, Endpoint server, std::string text) {
    auto stream = (co_await stack.connect(server)).value();
    (co_await stream.write(text)).value();
    (co_await stream.shutdown()).value();
    const auto reply = co_await read_all(stream);
    co_return reply == text;
}

} // namespace

TEST_CASE_METHOD(TwoStacks, "a write larger than the buffers arrives whole, also over a lossy link") {
    auto [near, far] = connect();
    CHECK(near.remote() == service);
    CHECK(near.local() == far.remote());

    const double loss = GENERATE(0.0, 0.1);
    cable.loses = [loss, random = std::mt19937(1)](Cable::Frame) mutable {
        return std::bernoulli_distribution(loss)(random);
    };
    const std::string text = long_text(600'000);
    spawn(send_and_close(std::move(near), text)).detach();
    CHECK((run(read_all(far)) == text));
}

TEST_CASE_METHOD(TwoStacks, "two hundred clients are served at once") {
    const auto serving = spawn(serve_echo(listener));
    std::vector<r2::Job<bool>> clients;
    for (std::size_t index = 0; index < 200; ++index) {
        clients.push_back(spawn(is_echoed(client, service, long_text(index * 10))));
    }
    CHECK(std::ranges::all_of(clients, [](auto& job) { return run(job.join()).value(); }));
}

TEST_CASE_METHOD(TwoStacks, "a failed connect says why") {
    CHECK(error_of(run(client.connect("10.0.0.2", 99))) == Error::connection_refused);
    CHECK(error_of(run(client.connect("10.0.0.9", 7))) == Error::host_unreachable);
    CHECK(error_of(run(client.connect("10.0.0.256", 7))) == Error::invalid_address);
    CHECK(error_of(run(client.connect("10.0.0.2", 0))) == Error::invalid_address);
    CHECK(error_of(server.listen(service.port)) == Error::address_in_use);
    cut_cable();
    CHECK(error_of(run(client.connect(service, {.timeout = 3s}))) == std::errc::timed_out);
}

TEST_CASE_METHOD(TwoStacks, "a read or accept that times out loses nothing") {
    CHECK(error_of(run(r2::with_timeout(5s, listener.accept()))) == std::errc::timed_out);
    auto [near, far] = connect();
    std::array<std::byte, 5> buffer{};
    CHECK(error_of(run(r2::with_timeout(5s, far.read(buffer)))) == std::errc::timed_out);

    run(near.write("hello, you")).value();
    run(far.read_exactly(buffer)).value();
    CHECK(text_of(buffer) == "hello");
}

TEST_CASE_METHOD(TwoStacks, "a cancelled connect sends nothing more") {
    run(client.ping(service.address)).value();
    cut_cable();
    CHECK(error_of(run(r2::with_timeout(100ms, client.connect(service)))) == std::errc::timed_out);
    int frames = 0;
    cable.loses = [&](Cable::Frame) { return ++frames > 0; };
    run(r2::sleep_for(30s));
    CHECK(frames == 0);
}

TEST_CASE_METHOD(TwoStacks, "a waiting reader learns what became of its stream") {
    auto [near, far] = connect();
    auto reader = spawn(read_all(far));
    run(r2::yield());
    std::error_code expected;
    std::optional<TcpStream> moved = std::move(far);

    SECTION("reset by the peer") {
        near.abort();
        expected = Error::connection_reset;
    }
    SECTION("aborted here") {
        moved->abort();
        expected = Error::connection_aborted;
    }
    SECTION("destroyed") {
        moved.reset();
        expected = std::make_error_code(std::errc::operation_canceled);
    }
    SECTION("its stack closed") {
        run(server.close()).value();
        expected = Error::network_down;
    }
    CHECK(error_of(run(reader.join())) == expected);
}

TEST_CASE_METHOD(TwoStacks, "after shutdown only reading goes on") {
    auto [near, far] = connect();
    run(near.write("abc")).value();
    run(near.shutdown()).value();
    run(near.flush()).value();
    CHECK(error_of(run(near.write("d"))) == Error::closed_for_writing);

    std::array<std::byte, 4> buffer{};
    CHECK(error_of(run(far.read_exactly(buffer))) == Error::unexpected_end);
    run(send_and_close(std::move(far), "bye"));
    CHECK(run(read_all(near)).value() == "bye");
}

TEST_CASE_METHOD(TwoStacks, "a program with its own loop never waits") {
    CHECK(error_of(listener.try_accept()) == Error::would_block);
    auto connecting = spawn(client.connect(service));
    const auto spin = [] {
        for (int round = 0; round < 20; ++round) {
            r2::poll();
        }
    };
    spin();
    REQUIRE(connecting.done());
    auto near = run(connecting.join()).value();
    auto far = listener.try_accept().value();

    std::array<std::byte, 8> buffer{};
    CHECK(error_of(far.try_read(buffer)) == Error::would_block);
    CHECK(near.try_write(bytes_of("hi")).value() == 2);
    spin();
    CHECK(far.try_read(buffer).value() == 2);
    CHECK(elapsed() == 0s);
}

TEST_CASE_METHOD(TwoStacks, "closing a stack first delivers what was written") {
    const std::string text = long_text(100'000);
    std::optional<Connection> connection = connect();
    TcpStream far = std::move(connection->far);
    run(connection->near.write(text)).value();
    const auto drop_client = [&] {
        client = server;
        connection.reset();
    };

    SECTION("by close, with the stream still open") {
        run(client.close()).value();
        CHECK(error_of(run(connection->near.write("more"))));
        CHECK(error_of(run(client.connect(service))) == Error::network_down);
        CHECK(error_of(client.listen(1)) == Error::network_down);
        CHECK(error_of(client.bind_udp()) == Error::network_down);
        CHECK(error_of(run(client.ping("10.0.0.2"))) == Error::network_down);
        CHECK(error_of(run(client.resolve("a.test"))) == Error::network_down);
        CHECK_FALSE(error_of(run(client.close())));
    }
    SECTION("when its last user goes") {
        drop_client();
    }
    SECTION("when that happens inside a task") {
        const auto work = [](auto& drop) -> task<> { co_return drop(); };
        run(work(drop_client));
    }
    CHECK((run(read_all(far)) == text));
}

TEST_CASE_METHOD(TwoStacks, "closing gives up on a peer that takes nothing, and says so") {
    auto [near, far] = connect();
    SECTION("a silent one") {
        cut_cable();
        run(near.write("lost")).value();
        CHECK(error_of(run(client.close())) == Error::timed_out);
        CHECK(elapsed() == 10s);
    }
    SECTION("one that answers but does not read") {
        std::ignore = run(r2::with_timeout(1s, near.write(long_text(500'000))));
        CHECK(error_of(run(client.close())) == Error::timed_out);
        CHECK(elapsed() <= 121s);
    }
}

TEST_CASE_METHOD(TwoStacks, "datagrams go both ways, and a closed port is reported") {
    auto near = client.bind_udp().value();
    auto far = server.bind_udp(4000).value();
    std::array<std::byte, 16> buffer{};
    CHECK(error_of(server.bind_udp(4000)) == Error::address_in_use);
    CHECK(error_of(far.try_receive(buffer)) == Error::would_block);

    near.send({service.address, 4000}, "ping").value();
    const Datagram request = run(far.receive(buffer)).value();
    CHECK(request.from == Endpoint{Cable::left_address, near.port()});
    far.send(request.from, request.payload).value();
    CHECK(text_of(run(near.receive(buffer)).value().payload) == "ping");

    near.send({service.address, 4001}, "anybody?").value();
    CHECK(error_of(run(near.receive(buffer))) == Error::connection_refused);
}

TEST_CASE_METHOD(TwoStacks, "ping") {
    const auto size = GENERATE(as<std::uint16_t>(), 0, 56, 4000);
    const PingReply reply = run(client.ping("10.0.0.2", {.size = size})).value();
    CHECK(reply.from == service.address);
    CHECK(reply.time_to_live == 64);

    CHECK(error_of(run(client.ping("10.0.0.9", {.timeout = 1min}))) == Error::host_unreachable);
    cut_cable();
    CHECK(error_of(run(client.ping(service.address))) == std::errc::timed_out);
}

TEST_CASE("the blocking forms use the stack that is open") {
    const r2::VirtualTime time;
    CHECK(error_of(resolve("localhost")) == Error::no_network_card);

    const Stack stack = open({.link = LinkType::loopback}).value();
    auto listener = stack.listen(0).value();
    CHECK(resolve("localhost").value() == Ipv4Address::loopback());
    CHECK(ping("127.0.0.1").value().from == Ipv4Address::loopback());
    CHECK(connect("localhost", listener.port()).value().remote().port == listener.port());
    CHECK(error_of(connect("10.0.0.1", 80)) == Error::no_route);
    CHECK(error_of(resolve("a.test")) == Error::no_name_server);
}

TEST_CASE("addresses can be formatted") {
    const Ipv4Address address{10, 0, 0, 1};
    CHECK(fmt::format("{:>10}|{}|{}", address, Endpoint{address, 80}, MacAddress::broadcast()) ==
          "  10.0.0.1|10.0.0.1:80|ff:ff:ff:ff:ff:ff");
}
