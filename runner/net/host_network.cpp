#include "net/host_network.hpp"

#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "net/pcap.hpp"
#include "net/uplink.hpp"

namespace r2run::net {

/// Moves frames between the cable and the uplink, through one Line in each direction.
class HostNetwork::Switchboard {
public:
    Switchboard(const Settings& settings, std::uint64_t seed)
        : to_host_(settings.impairment, seed), to_guest_(settings.impairment, ~seed) {
        const auto sink = [this](Frame frame) { to_guest_.send(frame, Clock::now()); };
        uplink_ = settings.tap ? make_tap(*settings.tap, sink) : make_slirp(settings.forwards, sink);
        if (settings.pcap) {
            capture_.emplace(*settings.pcap);
        }
        std::tie(guest_end_, host_end_) = socket_pair(SOCK_DGRAM);

        // A thread inherits its creator's mask.
        sigset_t all{};
        sigset_t previous{};
        ::sigfillset(&all);
        ::pthread_sigmask(SIG_SETMASK, &all, &previous);
        thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
        ::pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    }

    [[nodiscard]] int cable() const { return guest_end_.get(); }

private:
    void run(const std::stop_token& stop) {
        const std::stop_callback wake(stop, [this] { ::eventfd_write(wake_up_.get(), 1); });
        // The default slack of 50 microseconds would add to every delay.
        ::prctl(PR_SET_TIMERSLACK, 1UL);
        try {
            while (!stop.stop_requested()) {
                wait_for_work();
                move_frames();
            }
            // The guest is gone, but its last words should still arrive.
            collect_from_guest();
            deliver_to_host(Clock::time_point::max() - Clock::duration(1));
            wait_for_work();
        } catch (const std::exception& error) {
            report(std::string("the network has stopped: ") + error.what());
            // Makes the guest's sends fail instead of block.
            ::shutdown(host_end_.get(), SHUT_RDWR);
        }
    }

    void wait_for_work() {
        const auto cable_events = static_cast<short>(cable_full_ ? POLLIN | POLLOUT : POLLIN);
        fds_ = {{.fd = wake_up_.get(), .events = POLLIN, .revents = 0},
                {.fd = host_end_.get(), .events = cable_events, .revents = 0}};
        const auto guest_due = cable_full_ ? Clock::time_point::max() : to_guest_.next_arrival();
        const auto deadline = std::min({uplink_->watch(fds_), to_host_.next_arrival(), guest_due});
        poll_until(fds_, deadline);
        uplink_->service(fds_);
    }

    void move_frames() {
        collect_from_guest();
        deliver_to_host(Clock::now());
        deliver_to_guest(Clock::now());
    }

    void collect_from_guest() {
        for (std::size_t count = 0; count < Line::capacity; ++count) {
            const ssize_t size = ::recv(host_end_.get(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
            if (size < 0) {
                return;
            }
            const Frame frame = std::span(buffer_).first(static_cast<std::size_t>(size));
            record(frame);
            const auto now = Clock::now();
            to_host_.send(frame, now);
            deliver_to_host(now);
        }
    }

    void deliver_to_host(Clock::time_point now) {
        for (; to_host_.next_arrival() <= now; to_host_.pop()) {
            uplink_->send(to_host_.front());
        }
    }

    void deliver_to_guest(Clock::time_point now) {
        for (cable_full_ = false; to_guest_.next_arrival() <= now; to_guest_.pop()) {
            const Frame frame = to_guest_.front();
            if (::send(host_end_.get(), frame.data(), frame.size(), MSG_DONTWAIT) < 0) {
                cable_full_ = true;
                return;
            }
            record(frame);
        }
    }

    void record(Frame frame) {
        if (capture_) {
            capture_->record(frame);
        }
    }

    Line to_host_;
    Line to_guest_;
    std::unique_ptr<Uplink> uplink_;
    std::optional<PcapFile> capture_;
    Fd guest_end_;
    Fd host_end_;
    Fd wake_up_{checked(::eventfd(0, EFD_CLOEXEC), "eventfd")};
    bool cable_full_ = false;
    std::vector<pollfd> fds_;
    std::array<std::byte, frame_buffer_size> buffer_{};
    std::jthread thread_; // Last, so that it ends first.
};

HostNetwork::HostNetwork(const Settings& settings, std::uint64_t seed)
    : switchboard_(std::make_unique<Switchboard>(settings, seed)) {}

HostNetwork::~HostNetwork() = default;

int HostNetwork::cable() const {
    return switchboard_->cable();
}

} // namespace r2run::net
