// Moves data through one stack, for Callgrind to count: `ours|lwip download|upload BYTES`.
//
// The peer is scripted, and is not counted. As on level 3, 16 frames arrive a millisecond; it acknowledges
// every second segment. Both stacks copy all data from or to a buffer of the program's.

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include <valgrind/callgrind.h>

#include <r2/net/tcp_socket.hpp>

#include "lwip_stack.hpp"
#include "wire/ethernet.hpp"
#include "wire/tcp.hpp"

namespace {

using namespace r2::net;
using namespace r2::net::wire;

constexpr MacAddress own_mac{{2, 0, 0, 0, 0, 2}};
constexpr MacAddress peer_mac{{2, 0, 0, 0, 0, 1}};
constexpr Ipv4Address own_address{10, 3, 4, 2};
constexpr Endpoint server{{10, 3, 4, 1}, 80};
constexpr std::size_t mss = 1460;
constexpr int frames_per_tick = 16;

std::array<std::byte, 65'536> program_buffer;

/// Flips whether Callgrind counts, for as long as it lives.
struct Toggle {
    Toggle() { CALLGRIND_TOGGLE_COLLECT; }
    Toggle(const Toggle&) = delete;
    Toggle& operator=(const Toggle&) = delete;
    ~Toggle() { CALLGRIND_TOGGLE_COLLECT; }
};

class Peer {
public:
    bool is_sending = false;
    std::deque<std::vector<std::byte>> frames;

    [[nodiscard]] std::size_t moved() const {
        return is_sending ? acknowledged_ - Seq{1} : expected_ - first_;
    }

    void receive(Bytes frame) {
        const Bytes bytes = frame.subspan(EthernetHeader::size);
        if (EthernetHeader::parse(frame)->type == EtherType::arp) {
            std::byte* reply = begin_frame(EtherType::arp, ArpPacket::size);
            ArpPacket{ArpPacket::Operation::reply, peer_mac, server.address, own_mac, own_address}.emit(
                reply);
            return;
        }
        const Ipv4Packet packet = Ipv4Packet::parse(bytes).value();
        const TcpSegment segment = TcpSegment::parse(packet.payload).value();
        if (!segment.is_intact(packet, sum(segment.payload))) {
            std::abort();
        }
        if (segment.has(TcpSegment::syn)) {
            accept(segment);
            return;
        }
        acknowledged_ = segment.acknowledgement;
        window_ = std::size_t{segment.window} << scale_;
        if (segment.sequence == expected_ && !segment.payload.empty()) {
            expected_ = expected_ + segment.payload.size();
            if (++segments_ % 2 == 0) {
                send(TcpSegment::ack, {}, {});
            }
        }
    }

    void tick() {
        while (is_sending && frames.size() < frames_per_tick && next_ - acknowledged_ + mss <= window_) {
            send(TcpSegment::ack, {}, std::span{program_buffer}.first(mss));
        }
    }

private:
    void accept(const TcpSegment& syn) {
        port_ = syn.source_port;
        first_ = expected_ = syn.sequence + 1;
        scale_ = TcpHeaderOptions::parse(syn.options).window_scale.value();
        std::array<std::byte, TcpHeaderOptions::max_size> storage{};
        send(TcpSegment::syn | TcpSegment::ack, TcpHeaderOptions{mss, 7, true}.emit(storage), {});
    }

    std::byte* begin_frame(EtherType type, std::size_t size) {
        std::byte* frame = frames.emplace_back(EthernetHeader::size + size).data();
        EthernetHeader{own_mac, peer_mac, type}.emit(frame);
        return frame + EthernetHeader::size;
    }

    void send(std::uint8_t flags, Bytes options, Bytes payload) {
        const TcpSegment segment{server.port, port_, next_, expected_, flags, 0xffff, options, payload};
        const Ipv4Header header{server.address, own_address, Protocol::tcp};
        const std::size_t headers = Ipv4Header::size + TcpSegment::header_size + options.size();
        std::byte* packet = begin_frame(EtherType::ipv4, headers + payload.size());
        header.emit(packet,
                    segment.emit(packet + Ipv4Header::size, header, copy_and_sum(packet + headers, payload)));
        next_ = next_ + segment.length();
    }

    std::uint16_t port_ = 0;
    unsigned scale_ = 0;
    Seq next_;
    Seq acknowledged_{1};
    Seq first_;
    Seq expected_;
    std::size_t window_ = 0;
    std::size_t segments_ = 0;
} peer;

void transmit_to_peer(Bytes frame) {
    const Toggle uncounted;
    peer.receive(frame);
}

class Ours final : FrameSink {
public:
    void receive(Bytes frame, Time now) {
        const Toggle counted;
        interface_.receive(frame, now);
    }

    void step(Time now) {
        if (peer.is_sending) {
            while (socket_.read(program_buffer)) {
            }
        } else {
            while (socket_.write(program_buffer)) {
            }
        }
        interface_.poll(now);
    }

private:
    void transmit(Bytes frame) override { transmit_to_peer(frame); }

    Interface interface_ =
        Interface::open(*this, {.mac = own_mac, .ipv4 = {own_address, {255, 255, 255, 0}}}).value();
    TcpSocket socket_ = TcpSocket::connect(interface_, server).value();
};

class Lwip {
public:
    Lwip() {
        const Toggle evens_out_the_first_frames;
        lwip::start(own_mac.octets, transmit_to_peer);
        connection_.connect(server.port);
    }

    static void receive(Bytes frame, Time /*now*/) {
        const Toggle counted;
        const std::span<std::byte> buffer = lwip::frame_buffer();
        {
            const Toggle the_kernel_would_do_this;
            std::ranges::copy(frame, buffer.data());
        }
        lwip::receive(frame.size());
    }

    void step(Time now) {
        lwip::run_timers(static_cast<std::uint32_t>(now.count()));
        while (!peer.is_sending && connection_.write(program_buffer) != 0) {
        }
        connection_.flush();
    }

private:
    lwip::Connection connection_;
};

void move(auto&& stack, std::size_t bytes) {
    for (Time now{}; peer.moved() < bytes; ++now) {
        peer.tick();
        for (std::size_t count = std::min<std::size_t>(peer.frames.size(), frames_per_tick); count != 0;
             --count) {
            stack.receive(peer.frames.front(), now);
            peer.frames.pop_front();
        }
        const Toggle counted;
        stack.step(now);
    }
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv, argv + argc);
    peer.is_sending = arguments.at(2) == "download";
    const std::size_t bytes = std::stoul(arguments.at(3));
    arguments.at(1) == "ours" ? move(Ours{}, bytes) : move(Lwip{}, bytes);
}
