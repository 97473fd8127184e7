// Runs the steps that its arguments name, and prints one line for each. test_links.py plays the other end.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <r2/abi.hpp>
#include <r2/net.hpp>
#include <r2/print.hpp>
#include <r2/process.hpp>

namespace {

using namespace std::chrono_literals;
namespace abi = r2::abi;
namespace net = r2::net;

constexpr net::Ipv4Address host{10, 3, 4, 1};
constexpr net::Ipv4Address guest{10, 3, 4, 2};

// The host's services, and ours.
constexpr std::uint16_t echo_port = 7;
constexpr std::uint16_t sink_port = 9;
constexpr std::uint16_t source_port = 19;
constexpr std::uint16_t closed_port = 99;
constexpr std::uint16_t our_port = 8000;

constexpr std::size_t transfer_size = 20'000;

net::StackOptions options;
std::optional<net::Stack> stack;

/// Ends the run with the reason if there is no value.
template <typename T>
T must(r2::Result<T> result) {
    if (!result) {
        r2::println("failed: {}", result.error());
        std::exit(1);
    }
    return *std::move(result);
}

template <typename T>
std::string reason(const r2::Result<T>& result) {
    return result ? "ok" : result.error().message();
}

/// Has every byte value, so SLIP must escape some, and a period that no segment size shares.
std::vector<std::byte> pattern(std::size_t size) {
    std::vector<std::byte> bytes(size);
    std::ranges::generate(bytes, [index = 0U]() mutable { return static_cast<std::byte>(index++ % 257); });
    return bytes;
}

r2::task<std::vector<std::byte>> read_all(net::TcpStream& stream) {
    std::vector<std::byte> all;
    std::array<std::byte, 2048> buffer{};
    while (const std::size_t count = must(co_await stream.read(buffer))) {
        all.insert(all.end(), buffer.begin(), buffer.begin() + count);
    }
    co_return all;
}

r2::task<> write_all(net::TcpStream& stream, std::span<const std::byte> bytes) {
    must(co_await stream.write(bytes));
    must(co_await stream.shutdown());
}

r2::task<bool> echoes(net::Endpoint server, std::size_t size) {
    auto stream = must(co_await stack->connect(server));
    const auto sent = pattern(size);
    const auto writer = r2::spawn(write_all(stream, sent));
    const auto received = co_await read_all(stream);
    co_return received == sent;
}

r2::task<> echo_once(net::TcpListener& listener) {
    auto stream = must(co_await listener.accept());
    const auto received = co_await read_all(stream);
    co_await write_all(stream, received);
    must(co_await stream.flush());
}

void show_kernel_state() {
    const auto status = abi::net_status().value();
    const auto [a, b, c, d] = status.ip;
    r2::println("kernel: {}, {} ports", net::Ipv4Address(a, b, c, d), status.n_ports);
}

void open_stack() {
    stack = must(net::open(options));
    const net::Settings settings = stack->settings();
    r2::println("open: {} {} {} {} as {}", settings.address, settings.netmask, settings.gateway,
                settings.name_servers[0], stack->is_driver() ? "driver" : "guest");
}

void resolve_names() {
    for (const char* name : {"host.test", "alias.test", "many.test", "six.test", "none.test", "HOST.test."}) {
        const auto all = r2::run(stack->resolve_all(name));
        r2::println("{}: {}", name, all && all->size() == 1 ? to_string(all->front()) : reason(all));
    }
}

void exchange_datagram() {
    auto socket = stack->bind_udp();
    if (!socket) {
        r2::println("udp: {}", socket.error());
        return;
    }
    const auto sent = pattern(900);
    std::array<std::byte, 1000> buffer{};
    r2::Result<net::Datagram> reply = r2::fail(std::errc::timed_out);
    for (int tries = 0; tries < 10 && !reply; ++tries) {
        must(socket->send({host, echo_port}, sent));
        reply = r2::run(r2::with_timeout(2s, socket->receive(buffer)));
    }
    r2::println("udp: {}", std::ranges::equal(must(reply).payload, sent));
}

void ping_host() {
    r2::Result<net::PingReply> reply = r2::fail(std::errc::timed_out);
    for (int tries = 0; tries < 10 && !reply && reply.error() == std::errc::timed_out; ++tries) {
        reply = r2::run(stack->ping(host));
    }
    r2::println("ping: {}", reply ? to_string(reply->from) : reason(reply));
}

void echo_at_once(int connections, std::size_t size) {
    std::vector<r2::Job<bool>> jobs;
    for (int index = 0; index < connections; ++index) {
        jobs.push_back(r2::spawn(echoes({host, echo_port}, size)));
    }
    r2::println("echoed: {}",
                std::ranges::count_if(jobs, [](auto& job) { return must(r2::run(job.join())); }));
}

/// More connections than the kernel has port bindings.
void echo_in_turn() {
    int intact = 0;
    for (int index = 0; index < 20; ++index) {
        intact += r2::run(echoes({host, echo_port}, 10)) ? 1 : 0;
    }
    r2::println("in turn: {}", intact);
}

void download() {
    auto stream = must(r2::run(stack->connect({host, source_port})));
    const auto received = r2::run(read_all(stream));
    r2::println("download: {} {}", received.size(), received == pattern(received.size()));
}

void serve() {
    auto listener = must(stack->listen(our_port));
    r2::println("listening");
    r2::run(echo_once(listener));
}

void loop_back() {
    auto listener = must(stack->listen(0));
    for (const net::Ipv4Address address : {net::Ipv4Address::loopback(), stack->settings().address}) {
        const auto server = r2::spawn(echo_once(listener));
        r2::println("{}: {}, {}", address, r2::run(echoes({address, listener.port()}, transfer_size)),
                    reason(r2::run(stack->ping(address))));
    }
}

/// Leaves with the data still queued, and without running the stream's destructor.
void write_and_exit() {
    auto stream = must(r2::run(stack->connect({host, sink_port})));
    must(r2::run(stream.write(pattern(transfer_size))));
    std::exit(0);
}

void use_every_port() {
    std::vector<net::TcpListener> listeners;
    auto next = stack->listen(our_port);
    for (; next && listeners.size() < 100; next = stack->listen(our_port + listeners.size())) {
        listeners.push_back(std::move(*next));
    }
    r2::println("listeners: {}, then {}", listeners.size(), reason(next));
}

void show_refusal(net::Ipv4Address address) {
    r2::println("closed port: {}", reason(r2::run(stack->connect({address, closed_port}))));
}

void start_other_driver() {
    std::ignore = must(r2::process::start("DRIVER"));
    while (abi::net_status().value().drv_active == 0) {
        r2::Clock::block_for(10ms);
    }
}

void start_other_server() {
    std::ignore = must(r2::process::start("DRIVER", {"server"}));
    while (abi::net_status().value().n_ports == 0) {
        r2::Clock::block_for(10ms);
    }
}

/// Serves a second copy of this program, which finds this one as the driver.
void host_a_guest() {
    auto listener = must(stack->listen(our_port));
    const auto child = must(r2::process::start("STEPS", {"open,echo,visit"}));
    const auto server = r2::spawn(echo_once(listener));
    r2::println("guest exited: {}", must(r2::run(child.wait())) == r2::process::Ending::exited);
}

void visit_the_driver() {
    r2::println("visit: {}", r2::run(echoes({net::Ipv4Address::loopback(), our_port}, transfer_size)));
}

/// What is allocated after this lies on the kernel's heap, where level 1 refuses to read a frame.
void fill_private_memory() {
    for (const std::size_t size : {4096, 64}) {
        while (!abi::has_heap_pointers() && abi::accepts(std::calloc(1, size), size)) {
        }
    }
}

struct Step {
    std::string_view name;
    void (*run)();
};

constexpr auto steps = std::to_array<Step>({
    {"other-driver", start_other_driver},
    {"other-server", start_other_server},
    {"host-guest", host_a_guest},
    {"visit", visit_the_driver},
    {"fill", fill_private_memory},
    {"run-ping", [] { must(r2::process::run("PING", {to_string(host), "1"})); }},
    {"register", [] { abi::net_register().value(); }},
    {"static", [] { options.address = guest; }},
    {"dns", [] { options.name_server = host; }},
    {"mac", [] { options.gateway_mac = {{2, 0, 0, 0, 4, 1}}; }},
    {"ethernet", [] { options.link = net::LinkType::ethernet; }},
    {"slip", [] { options.link = net::LinkType::slip; }},
    {"loopback", [] { options.link = net::LinkType::loopback; }},
    {"open", open_stack},
    {"again", [] { r2::println("again: {}", reason(net::open(options))); }},
    {"close", [] { must(r2::run(stack->close())); }},
    {"kernel", show_kernel_state},
    {"resolve", resolve_names},
    {"ping", ping_host},
    {"udp", exchange_datagram},
    {"echo", [] { echo_at_once(1, transfer_size); }},
    {"crowd", [] { echo_at_once(6, 3000); }},
    {"turns", echo_in_turn},
    {"download", download},
    {"refused", [] { show_refusal(host); }},
    {"refused-here", [] { show_refusal(stack->settings().address); }},
    {"serve", serve},
    {"local", loop_back},
    {"ports", use_every_port},
    {"exit", write_and_exit},
});

} // namespace

// The steps are joined by commas, since a program gets only seven arguments.
int main(int argc, char** argv) {
    options.timeout = 60s;
    for (std::string_view list = argc == 2 ? argv[1] : ""; !list.empty();) {
        const std::string_view name = list.substr(0, list.find(','));
        list.remove_prefix(std::min(name.size() + 1, list.size()));
        const auto* const step = std::ranges::find(steps, name, &Step::name);
        if (step == steps.end()) {
            r2::println("unknown step {}", name);
            return 2;
        }
        step->run();
    }
}
