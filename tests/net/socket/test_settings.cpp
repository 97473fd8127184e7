// Where a stack's addresses and ports come from: options, the machine, DHCP and DNS.

#include <set>
#include <vector>

#include "dhcp_replies.hpp"
#include "two_stacks.hpp"

using namespace std::chrono_literals;
using namespace r2::net;
using namespace r2::test;
using r2::run;
using r2::spawn;
using r2::task;

namespace {

constexpr Ipv4Address class_b{255, 255, 0, 0};

/// What the other programs on a machine can see and set.
struct Machine {
    bool has_driver = false;
    Link::Stored stored{};
    Settings published{};
    std::set<std::uint16_t> ports{};
};

class MachineLink final : public Cable::End {
public:
    MachineLink(Cable& cable, Machine& machine) : End(cable, true), machine_(&machine) {}

    [[nodiscard]] InterfaceOptions describe() const override {
        InterfaceOptions options = End::describe();
        options.guest = machine_->has_driver;
        return options;
    }

    [[nodiscard]] Stored stored() const override { return machine_->stored; }
    void publish(const Settings& settings, bool /*leased*/) override { machine_->published = settings; }
    void unbind_port(std::uint16_t port) override { machine_->ports.erase(port); }

    r2::Result<> bind_port(std::uint16_t port) override {
        if (machine_->ports.size() == 3) {
            return r2::fail(Error::no_free_port);
        }
        machine_->ports.insert(port);
        return {};
    }

    r2::Result<std::uint16_t> bind_any_port(std::uint64_t /*random*/) override {
        const auto bound = bind_port(++last_port_);
        return bound ? r2::Result<std::uint16_t>(last_port_) : r2::fail(bound.error());
    }

private:
    Machine* machine_;
    std::uint16_t last_port_ = first_dynamic_port;
};

/// A base, so that it outlives the stacks.
struct WithMachine {
    Machine machine;
};

/// Puts a name server and a DHCP server on the far stack.
struct Services : WithMachine, TwoStacks {
    task<r2::Result<Stack>> reopen_client(StackOptions options = {}) {
        run(client.close()).value();
        return Stack::open_on(std::make_unique<MachineLink>(cable, machine), options);
    }

    task<> serve_names_over_udp() {
        auto socket = server.bind_udp(53).value();
        std::array<std::byte, 512> buffer{};
        while (const auto query = co_await socket.receive(buffer)) {
            ++udp_queries;
            socket.send(query->from, reply_to(text_of(query->payload), records, udp_flags)).value();
        }
    }

    task<> serve_names_over_tcp() {
        auto port = server.listen(53).value();
        std::array<std::byte, 512> buffer{};
        while (auto stream = co_await port.accept()) {
            ++tcp_queries;
            const std::size_t size = (co_await stream->read(buffer)).value();
            const std::string reply = reply_to(text_of(std::span(buffer).first(size).subspan(2)), records);
            const std::string framed = (u16(reply.size()) + reply).substr(0, tcp_limit);
            for (const char& byte : framed) {
                (co_await stream->write(std::string_view(&byte, 1))).value();
                co_await r2::sleep_for(1ms);
            }
        }
    }

    task<> serve_leases() {
        auto socket = server.bind_udp(67).value();
        std::array<std::byte, 600> buffer{};
        while (const auto datagram = co_await socket.receive(buffer)) {
            const std::string request = text_of(datagram->payload);
            dhcp_requests += dhcp_options_of(request).at(53);
            const auto& type =
                dhcp_requests.ends_with(dhcp_type::discover) ? dhcp_type::offer : dhcp_type::ack;
            const std::string options = dhcp_option(1, wire_address(class_b)) + dhcp_option(51, u32(100)) +
                                        dhcp_option(6, wire_address(service.address));
            socket
                .send({Ipv4Address::broadcast(), 68},
                      dhcp_reply_to(request, type, service.address, leased, options))
                .value();
        }
    }

    static constexpr Ipv4Address leased{10, 0, 0, 77};

    std::vector<std::string> records{address_record(asked_name, service.address, 60)};
    unsigned udp_flags = dns_flags::success;
    std::size_t tcp_limit = std::string::npos;
    int udp_queries = 0;
    int tcp_queries = 0;
    std::string dhcp_requests;

    r2::Job<> udp_names = spawn(serve_names_over_udp());
    r2::Job<> tcp_names = spawn(serve_names_over_tcp());
    r2::Job<> leases = spawn(serve_leases());
};

} // namespace

TEST_CASE_METHOD(Services, "options come before the machine's settings, and conventions last") {
    const Ipv4Address given{10, 0, 0, 5};
    const Settings stored{{10, 0, 3, 3}, class_b, {10, 0, 9, 9}, {{{10, 0, 9, 53}}}};
    const auto settings_with = [&](StackOptions options) {
        return run(reopen_client(options)).value().settings();
    };

    CHECK(settings_with({.address = given}) == Settings{given, default_netmask, {10, 0, 0, 1}});
    CHECK(settings_with({.address = {10, 0, 0, 1}}).gateway.is_unspecified());
    machine.stored.settings = stored;
    CHECK(settings_with({}) == stored);
    CHECK(settings_with({.address = given, .name_server = given}) ==
          Settings{given, class_b, stored.gateway, {given}});
    CHECK(settings_with({.address = {10, 7, 7, 7}, .netmask = class_b}) ==
          Settings{{10, 7, 7, 7}, class_b, {10, 7, 0, 1}});
    CHECK(dhcp_requests.empty());
}

TEST_CASE_METHOD(Services, "senseless options are refused") {
    const auto options =
        GENERATE(StackOptions{.address = Ipv4Address::broadcast()}, StackOptions{.netmask = {255, 0, 255, 0}},
                 StackOptions{.gateway = {224, 0, 0, 1}});
    CHECK(error_of(run(reopen_client(options))) == Error::invalid_address);
}

TEST_CASE_METHOD(Services, "a lease is taken, renewed and released") {
    machine.stored = {.settings = {{10, 0, 0, 66}}, .leased = true}; // Left by a driver that has gone.
    client = run(reopen_client()).value();
    CHECK(client.settings() == Settings{leased, class_b, {}, {service.address}});
    CHECK(machine.published == client.settings());

    auto [near, far] = connect();
    run(r2::sleep_for(120s));
    run(near.write("still here")).value();
    run(client.close()).value();
    CHECK(run(read_all(far)).value() == "still here");
    run(r2::sleep_for(1s));
    using namespace dhcp_type;
    CHECK(dhcp_requests == discover + request + request + request + release);
}

TEST_CASE_METHOD(Services, "a lease that runs out takes its connections with it, and a new one is sought") {
    client = run(reopen_client()).value();
    auto [near, far] = connect();
    leases.cancel();
    CHECK(error_of(run(read_all(near))) == Error::network_down);
    CHECK(elapsed() == 100s);
    CHECK(machine.published == Settings{});

    leases = spawn(serve_leases());
    run(r2::sleep_for(5s));
    CHECK(client.settings().address == leased);
}

TEST_CASE_METHOD(Services, "without a DHCP server, opening fails in time") {
    leases.cancel();
    CHECK(error_of(run(reopen_client())) == Error::no_address);
    CHECK(elapsed() == 10s);
}

TEST_CASE_METHOD(Services, "a name is asked for once in its time to live") {
    CHECK(run(client.resolve("a.test")).value() == service.address);
    run(r2::sleep_for(59s));
    CHECK(run(client.connect("A.test.", service.port)).value().remote() == service);
    CHECK(udp_queries == 1);
    run(r2::sleep_for(1s));
    CHECK(run(client.ping("a.test")).value().from == service.address);
    CHECK(udp_queries == 2);
}

TEST_CASE_METHOD(Services, "a truncated reply is fetched over TCP, in whatever pieces it comes") {
    udp_flags = dns_flags::truncated;
    SECTION("whole") {
        CHECK(run(client.resolve_all("a.test")).value() == std::vector{service.address});
    }
    SECTION("cut short") {
        tcp_limit = 30;
        CHECK(error_of(run(client.resolve("a.test"))) == Error::unexpected_end);
    }
    CHECK(tcp_queries == 1);
}

TEST_CASE_METHOD(Services, "trouble with the name server is not blamed on the host") {
    SECTION("nothing listens") {
        udp_names.cancel();
        CHECK(error_of(run(client.connect("a.test", 7))) == Error::name_server_failure);
        CHECK(elapsed() == 0s);
    }
    SECTION("nothing comes back") {
        run(client.ping(service.address)).value();
        cut_cable();
        CHECK(error_of(run(client.connect("a.test", 7))) == Error::name_server_silent);
        CHECK(elapsed() == 8s);
    }
    SECTION("nobody has its address") {
        cut_cable();
        CHECK(error_of(run(client.connect("a.test", 7))) == Error::name_server_silent);
    }
}

TEST_CASE_METHOD(Services, "connect goes on to a host's next address") {
    records.insert(records.begin(), {address_record(asked_name, {10, 0, 0, 9}),
                                     address_record(asked_name, Cable::left_address)});
    CHECK(run(client.connect("a.test", service.port)).value().remote() == service);
}

TEST_CASE_METHOD(Services, "a guest waits for the driver's address, and has only TCP") {
    machine.has_driver = true;
    auto opening = spawn(reopen_client());
    run(r2::sleep_for(3s));
    machine.stored = {.settings = {Cable::left_address, default_netmask, {}, {service.address}},
                      .leased = true};
    client = run(opening.join()).value();

    CHECK_FALSE(client.is_driver());
    CHECK(error_of(client.bind_udp()) == Error::not_the_driver);
    CHECK(error_of(run(client.ping(service.address))) == Error::not_the_driver);
    CHECK(run(client.resolve("a.test")).value() == service.address);
    CHECK(std::tuple(udp_queries, tcp_queries, dhcp_requests.size()) == std::tuple(0, 1, 0));
}

TEST_CASE_METHOD(Services, "a guest holds as few ports as it can") {
    machine.has_driver = true;
    client = run(reopen_client({.address = Cable::left_address})).value();
    {
        const auto other_service = server.listen(8).value();
        const auto first = connect();
        const auto elsewhere = run(client.connect({service.address, 8})).value();
        CHECK(machine.ports == std::set{first.near.local().port});

        const auto second = connect();
        const auto own_service = client.listen(80).value();
        CHECK(machine.ports ==
              std::set<std::uint16_t>{80, first.near.local().port, second.near.local().port});
        CHECK(error_of(run(client.connect(service))) == Error::no_free_port);
        CHECK(error_of(client.listen(81)) == Error::no_free_port);
    }
    run(r2::sleep_for(1s));
    CHECK(machine.ports.empty());
}
