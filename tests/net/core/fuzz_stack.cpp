// Two whole stacks. The input plays their programs, the clock and a hostile cable. As long as it has only
// lost, repeated and reordered frames, every byte must be right, and a clean cable must then finish each
// transfer.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <utility>

#include "host.hpp"

namespace {

using namespace std::chrono_literals;
using namespace r2::net;
using namespace r2::net::test;

void require(bool condition, const char* what) {
    if (!condition) {
        std::fprintf(stderr, "violated: %s\n", what);
        std::abort();
    }
}

/// Gives the frame's IPv4 header and payload the checksums that their contents call for.
void repair_checksums(Buffer& frame) {
    const std::span packet = std::span{frame}.subspan(wire::EthernetHeader::size);
    if (packet.size() < 40) {
        return;
    }
    wire::store16(&packet[10], 0);
    wire::store16(&packet[10], wire::sum(packet.first(20)).checksum());
    if (const auto parsed = wire::Ipv4Packet::parse(packet)) {
        const wire::Protocol protocol = parsed->header.protocol;
        const bool is_icmp = protocol == wire::Protocol::icmp;
        std::byte* field = &packet[is_icmp ? 22 : (protocol == wire::Protocol::udp ? 26 : 36)];
        wire::store16(field, 0);
        const wire::Sum pseudo_header =
            is_icmp ? wire::Sum{} : parsed->header.pseudo_header(parsed->payload.size());
        wire::store16(field, (pseudo_header + wire::sum(parsed->payload)).checksum());
    }
}

class Script {
public:
    explicit Script(Bytes input) : input_(input), hosts_{Host{options(1)}, Host{options(2)}} {
        tcp_ = {.receive_buffer = 256 + 300U * next(), .send_buffer = 256 + 300U * next(), .timeout = 1000h};
        tcp_.nagle = next() % 2 != 0;
        tcp_.keep_alive = next() % 4 == 1 ? 20s : 0s;
        strips_sack_ = next() % 4 == 1;
        acceptor_ = TcpAcceptor::listen(*hosts_[1].interface, 80, tcp_, 1 + next() % 2).value();
        hosts_[0].interface->add_neighbor(machine(2).ipv4.address, machine(2).mac);
        connect();
    }

    void run() {
        while (!input_.empty()) {
            const unsigned code = next();
            step(code / 2 % 16, code % 2);
        }
        if (is_honest_) {
            finish();
        }
    }

private:
    std::uint8_t next() {
        const std::uint8_t value = input_.empty() ? 0 : wire::load8(input_.data());
        input_ = input_.subspan(input_.empty() ? 0 : 1);
        return value;
    }

    InterfaceOptions options(std::uint8_t id) {
        InterfaceOptions options = machine(id);
        options.mtu = static_cast<std::uint16_t>(1500 - 5 * next());
        options.max_window_segments = next() % 4;
        options.buffer_memory = 300'000 - 1100U * next();
        return options;
    }

    void step(unsigned action, std::size_t side) {
        Host& host = hosts_.at(side);
        switch (action) {
        case 0:
        case 1:
        case 2: exchange(); break;
        case 3: poll(host); break;
        case 4: now_ += Time{next()}; break;
        case 5: now_ = std::clamp(host.interface->next_deadline(), now_, now_ + 100s); break;
        case 6: with_transfer([&](Transfer& transfer) { transfer.write(1 + next() * next()); }); break;
        case 7: with_transfer([&](Transfer& transfer) { transfer.read(1 + next() * next()); }); break;
        case 8: with_transfer([](Transfer& transfer) { transfer.pump(); }); break;
        case 9: with_frame(host, [&](auto frame) { host.sent.erase(frame); }); break;
        case 10: with_frame(host, [&](auto frame) { deliver(side, *frame); }); break;
        case 11: with_frame(host, [&](auto frame) { std::swap(*frame, host.sent.back()); }); break;
        case 12: with_frame(host, [&](auto frame) { forge(*frame); }); break;
        case 13: connect(); break;
        case 14: send_datagram(side); break;
        default: abandon(); break;
        }
    }

    void with_transfer(auto use) {
        if (!transfers_.empty()) {
            use(*std::next(transfers_.begin(), static_cast<long>(next() % transfers_.size())));
        }
    }

    void with_frame(Host& host, auto use) {
        if (!host.sent.empty()) {
            use(host.sent.begin() + static_cast<long>(next() % host.sent.size()));
        }
    }

    void connect() {
        if (transfers_.size() < 4) {
            transfers_.push_back(
                {TcpSocket::connect(*hosts_[0].interface, {{10, 0, 0, 2}, 80}, tcp_).value(), size});
        }
    }

    void abandon() {
        is_honest_ = false;
        with_transfer([&](Transfer& transfer) {
            if (next() % 2 == 0) {
                transfer.socket.abort();
            }
            transfers_.remove_if([&](const Transfer& other) { return &other == &transfer; });
        });
    }

    void send_datagram(std::size_t side) {
        Interface& interface = *hosts_.at(side).interface;
        auto socket = next() % 2 == 0 ? DatagramSocket::udp(interface) : DatagramSocket::echo(interface);
        const Endpoint to{{10, 0, 0, static_cast<std::uint8_t>(1 + next() % 3)}, 7};
        require(socket->send(to, stream_bytes(0, next() * 16UL)).has_value(), "a datagram can be sent");
    }

    void forge(Buffer& frame) {
        is_honest_ = false;
        for (int edits = 1 + next() % 4; edits != 0; --edits) {
            std::byte& target = frame[next() % std::min<std::size_t>(frame.size(), 96)];
            target = static_cast<std::byte>(std::to_integer<int>(target) + next());
        }
        repair_checksums(frame);
    }

    void deliver(std::size_t from, Buffer frame) {
        // Overwrites "SACK permitted", the last option of a SYN, with padding.
        if (strips_sack_ && frame.size() == 66 && frame[47] == std::byte{wire::TcpSegment::syn}) {
            frame[64] = frame[65] = std::byte{1};
            repair_checksums(frame);
        }
        hosts_.at(1 - from).interface->receive(frame, now_);
    }

    void poll(Host& host) {
        host.interface->poll(now_);
        require(host.interface->next_deadline() > now_, "a poll leaves no work that is due");
        while (auto socket = acceptor_->accept()) {
            transfers_.push_back({std::move(*socket), size});
        }
    }

    /// Returns whether any frame crossed.
    bool exchange() {
        bool has_crossed = false;
        for (const std::size_t side : {0, 1}) {
            poll(hosts_.at(side));
            for (Buffer& frame : std::exchange(hosts_.at(side).sent, {})) {
                deliver(side, std::move(frame));
                has_crossed = true;
            }
        }
        return has_crossed;
    }

    void finish() {
        for (int round = 0; !std::ranges::all_of(transfers_, &Transfer::is_done); ++round) {
            require(round < 5000, "transfers finish on a clean cable");
            const bool has_crossed = exchange();
            std::ranges::for_each(transfers_, &Transfer::pump);
            const Time deadline =
                std::min(hosts_[0].interface->next_deadline(), hosts_[1].interface->next_deadline());
            now_ = std::clamp(has_crossed ? now_ : deadline, now_ + 1ms, now_ + 1h);
        }
        for (const Transfer& transfer : transfers_) {
            require(transfer.is_intact, "every byte is right");
            require(transfer.error || transfer.received == size, "the stream does not end early");
        }
    }

    static constexpr std::size_t size = 12'000;

    Bytes input_;
    std::array<Host, 2> hosts_;
    TcpOptions tcp_;
    std::optional<TcpAcceptor> acceptor_;
    std::list<Transfer> transfers_;
    Time now_{};
    bool strips_sack_ = false;
    bool is_honest_ = true;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Script{std::as_bytes(std::span{data, std::min<std::size_t>(size, 600)})}.run();
    return 0;
}
