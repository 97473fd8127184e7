#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "net/uplink.hpp"
#include "text.hpp"

namespace r2run::net {
namespace {

Fd attach(const std::string& name) {
    // Attaching would otherwise create an interface that is down and has no address.
    if (name.size() >= IFNAMSIZ || ::if_nametoindex(name.c_str()) == 0) {
        refuse("there is no interface '{0}'; create it with: ip tuntap add {0} mode tap user $USER", name);
    }
    Fd device = open_file("/dev/net/tun", O_RDWR | O_NONBLOCK);
    ifreq request{};
    request.ifr_flags = IFF_TAP | IFF_NO_PI;
    std::ranges::copy(name, std::begin(request.ifr_name));
    checked(::ioctl(device.get(), TUNSETIFF, &request), "cannot attach to the TAP interface " + name);
    return device;
}

class Tap final : public Uplink {
public:
    Tap(const std::string& name, Sink sink) : device_(attach(name)), sink_(std::move(sink)) {}

    void send(Frame frame) override {
        // An interface that is down loses the frame, as an unplugged cable would.
        [[maybe_unused]] const ssize_t sent = ::write(device_.get(), frame.data(), frame.size());
    }

    Clock::time_point watch(std::vector<pollfd>& fds) override {
        index_ = fds.size();
        fds.push_back({.fd = device_.get(), .events = POLLIN, .revents = 0});
        return Clock::time_point::max();
    }

    void service(std::span<const pollfd> fds) override {
        if (fds[index_].revents == 0) {
            return;
        }
        for (std::size_t count = 0; count < Line::capacity; ++count) {
            const ssize_t size = ::read(device_.get(), buffer_.data(), buffer_.size());
            if (size < 0 && errno == EAGAIN) {
                return;
            }
            sink_(std::span(buffer_).first(static_cast<std::size_t>(checked(size, "the TAP interface"))));
        }
    }

private:
    Fd device_;
    Sink sink_;
    std::size_t index_ = 0;
    std::array<std::byte, frame_buffer_size> buffer_{};
};

} // namespace

std::unique_ptr<Uplink> make_tap(const std::string& name, Uplink::Sink sink) {
    return std::make_unique<Tap>(name, std::move(sink));
}

} // namespace r2run::net
