#include <arpa/inet.h>
#include <fmt/core.h>
#include <slirp/libslirp.h>

#include <array>

#include "net/uplink.hpp"

namespace r2run::net {
namespace {

constexpr auto poll_flags = std::to_array<std::pair<unsigned, unsigned>>({
    {SLIRP_POLL_IN, POLLIN},
    {SLIRP_POLL_OUT, POLLOUT},
    {SLIRP_POLL_PRI, POLLPRI},
    {SLIRP_POLL_ERR, POLLERR},
    {SLIRP_POLL_HUP, POLLHUP},
});

int add_to_poll(int fd, int events, void* list) {
    unsigned wanted = 0;
    for (const auto& [theirs, ours] : poll_flags) {
        wanted |= (static_cast<unsigned>(events) & theirs) != 0 ? ours : 0;
    }
    auto& fds = *static_cast<std::vector<pollfd>*>(list);
    fds.push_back({.fd = fd, .events = static_cast<short>(wanted), .revents = 0});
    return static_cast<int>(fds.size() - 1);
}

int poll_result(int index, void* list) {
    const pollfd& entry = (*static_cast<std::span<const pollfd>*>(list))[static_cast<std::size_t>(index)];
    unsigned happened = 0;
    for (const auto& [theirs, ours] : poll_flags) {
        happened |= (static_cast<unsigned>(entry.revents) & ours) != 0 ? theirs : 0;
    }
    return static_cast<int>(happened);
}

in_addr address(const char* text) {
    return {::inet_addr(text)};
}

SlirpConfig qemu_addressing() {
    SlirpConfig config{};
    config.version = 1;
    config.in_enabled = true;
    config.vnetwork = address("10.0.2.0");
    config.vnetmask = address("255.255.255.0");
    config.vhost = address("10.0.2.2");
    config.vnameserver = address("10.0.2.3");
    config.vdhcp_start = address("10.0.2.15");
    return config;
}

/// The timer callbacks stay null: slirp uses them for IPv6 alone.
SlirpCb make_callbacks() {
    SlirpCb callbacks{};
    callbacks.send_packet = [](const void* data, std::size_t size, void* sink) {
        (*static_cast<Uplink::Sink*>(sink))({static_cast<const std::byte*>(data), size});
        return static_cast<ssize_t>(size);
    };
    callbacks.guest_error = [](const char* message, void*) { report(fmt::format("slirp: {}", message)); };
    callbacks.clock_get_ns = [](void*) { return Clock::now().time_since_epoch().count(); };
    callbacks.register_poll_fd = [](int, void*) {};
    callbacks.unregister_poll_fd = [](int, void*) {};
    callbacks.notify = [](void*) {};
    return callbacks;
}

class UserNetwork final : public Uplink {
public:
    UserNetwork(std::span<const Forward> forwards, Sink sink) : sink_(std::move(sink)) {
        for (const Forward& forward : forwards) {
            checked(slirp_add_hostfwd(slirp_.get(), forward.udp ? 1 : 0, address("127.0.0.1"),
                                      forward.host_port, config_.vdhcp_start, forward.guest_port),
                    fmt::format("cannot listen on port {}", forward.host_port));
        }
    }

    void send(Frame frame) override {
        slirp_input(slirp_.get(), reinterpret_cast<const std::uint8_t*>(frame.data()),
                    static_cast<int>(frame.size()));
    }

    Clock::time_point watch(std::vector<pollfd>& fds) override {
        std::uint32_t wait_ms = 1000;
        slirp_pollfds_fill(slirp_.get(), &wait_ms, add_to_poll, &fds);
        return Clock::now() + std::chrono::milliseconds(wait_ms);
    }

    void service(std::span<const pollfd> fds) override {
        slirp_pollfds_poll(slirp_.get(), 0, poll_result, &fds);
    }

private:
    Sink sink_;
    SlirpConfig config_ = qemu_addressing();
    SlirpCb callbacks_ = make_callbacks();
    std::unique_ptr<Slirp, void (*)(Slirp*)> slirp_{slirp_new(&config_, &callbacks_, &sink_), slirp_cleanup};
};

} // namespace

std::unique_ptr<Uplink> make_slirp(std::span<const Forward> forwards, Uplink::Sink sink) {
    return std::make_unique<UserNetwork>(forwards, std::move(sink));
}

} // namespace r2run::net
