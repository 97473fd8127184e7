// ARP, routing, ICMP, UDP and fragments.

#include <catch2/catch.hpp>

#include "network.hpp"
#include "wire/icmp.hpp"
#include "wire/udp.hpp"

using namespace std::chrono_literals;
using namespace r2::net;
using namespace r2::net::test;
using wire::ArpPacket;
using wire::EtherType;

namespace {

constexpr Ipv4Address first{10, 0, 0, 1};
constexpr Ipv4Address second{10, 0, 0, 2};

Buffer frame_to_first(Bytes packet, EtherType type = EtherType::ipv4) {
    return ethernet_frame({machine(1).mac, machine(2).mac, type}, packet);
}

Buffer udp_frame(Ipv4Address from, Ipv4Address to, std::uint16_t port) {
    const wire::Ipv4Header header{from, to, wire::Protocol::udp};
    const wire::UdpDatagram datagram{9, port, stream_bytes(0, 30)};
    return frame_to_first(ip_packet(header, datagram.header(header), datagram.payload));
}

Buffer arp_frame(ArpPacket::Operation operation, Ipv4Address sender, Ipv4Address target,
                 std::uint8_t sender_id = 2) {
    Buffer packet(ArpPacket::size);
    ArpPacket{operation, machine(sender_id).mac, sender, {}, target}.emit(packet.data());
    return frame_to_first(packet, EtherType::arp);
}

/// The next frame that `host` sent, as "who has 10.0.0.2" or "to 02:00:00:00:00:02".
std::string next_sent(Host& host) {
    if (host.sent.empty()) {
        return "nothing";
    }
    const Buffer frame = host.take();
    REQUIRE(frame.size() >= wire::EthernetHeader::min_frame_size);
    const auto header = wire::EthernetHeader::parse(frame).value();
    if (header.type != EtherType::arp) {
        return "to " + to_string(header.destination);
    }
    const auto arp = ArpPacket::parse(std::span{frame}.subspan(wire::EthernetHeader::size)).value();
    return arp.operation == ArpPacket::Operation::request ? "who has " + to_string(arp.target)
                                                          : to_string(arp.sender) + " is here";
}

const std::string to_second = "to 02:00:00:00:00:02";
const std::string to_everyone = "to ff:ff:ff:ff:ff:ff";

std::error_code error_of(DatagramSocket& socket) {
    const auto datagram = socket.receive({});
    return datagram ? std::error_code{} : datagram.error();
}

} // namespace

TEST_CASE("packets wait for ARP, and a stale entry is checked while it stays in use", "[arp]") {
    Host host{machine(1)};
    DatagramSocket socket = DatagramSocket::udp(*host.interface).value();
    const auto send_at = [&](Time now) {
        host.interface->poll(now);
        REQUIRE(socket.send({second, 9}, {}));
        host.interface->poll(now);
    };
    send_at(0ms);
    send_at(1ms);
    CHECK(next_sent(host) == "who has 10.0.0.2");
    CHECK(next_sent(host) == "nothing");
    host.interface->receive(arp_frame(ArpPacket::Operation::reply, second, first), 2ms);
    CHECK(next_sent(host) == to_second);
    CHECK(next_sent(host) == to_second);

    send_at(60s);
    CHECK(next_sent(host) == to_second);
    CHECK(next_sent(host) == "nothing");
    send_at(61s);
    CHECK(next_sent(host) == to_second);
    CHECK(next_sent(host) == "who has 10.0.0.2");

    host.interface->receive(arp_frame(ArpPacket::Operation::reply, second, first, 7), 61s);
    send_at(62s);
    CHECK(next_sent(host) == "to 02:00:00:00:00:07");
}

TEST_CASE("a neighbour that never answers is reported to each waiting socket", "[arp]") {
    Network network;
    const Endpoint absent{{10, 0, 0, 77}, 9};
    DatagramSocket udp = DatagramSocket::udp(*network.a.interface).value();
    DatagramSocket echo = DatagramSocket::echo(*network.a.interface).value();
    const TcpSocket tcp = TcpSocket::connect(*network.a.interface, absent).value();
    REQUIRE(udp.send(absent, {}));
    REQUIRE(echo.send(absent, {}));
    network.wait(3999ms);
    CHECK(error_of(udp) == Error::would_block);
    network.wait(1ms);
    CHECK(network.frames_carried == 4);
    CHECK(error_of(udp) == Error::host_unreachable);
    CHECK(error_of(udp) == Error::would_block);
    CHECK(error_of(echo) == Error::host_unreachable);
    CHECK(tcp.connected().error() == Error::host_unreachable);
    CHECK(network.a.interface->next_deadline() == never);
}

TEST_CASE("ARP answers only for our address, and strangers cannot displace a fixed neighbour", "[arp]") {
    Host host{machine(1)};
    host.interface->add_neighbor(second, machine(2).mac);
    host.interface->receive(arp_frame(ArpPacket::Operation::request, second, {10, 0, 0, 3}, 9), 0ms);
    CHECK(next_sent(host) == "nothing");
    for (std::uint8_t id = 100; id != 200; ++id) {
        host.interface->receive(arp_frame(ArpPacket::Operation::request, {10, 0, 0, id}, first, id), 0ms);
        CHECK(next_sent(host) == "10.0.0.1 is here");
    }
    REQUIRE(DatagramSocket::udp(*host.interface)->send({second, 9}, {}));
    CHECK(next_sent(host) == to_second);
}

TEST_CASE("answers to forged senders do not displace a real neighbour", "[arp]") {
    Host host{machine(1)};
    host.interface->receive(arp_frame(ArpPacket::Operation::reply, second, first), 0ms);
    for (std::uint8_t id = 100; id != 200; ++id) {
        host.interface->receive(udp_frame({10, 0, 0, id}, first, 7), 0ms);
    }
    host.interface->receive(udp_frame(second, first, 7), 0ms);
    CHECK(next_sent(host) == to_second);
}

TEST_CASE("other subnets are reached through the gateway, and a new address is announced", "[ip]") {
    Host host{machine(1)};
    DatagramSocket socket = DatagramSocket::udp(*host.interface).value();
    const Endpoint far{{192, 0, 2, 1}, 9};
    CHECK(socket.send(far, {}).error() == Error::no_route);
    CHECK(TcpSocket::connect(*host.interface, far).error() == Error::no_route);
    CHECK(TcpSocket::connect(*host.interface, {{10, 0, 0, 255}, 9}).error() == Error::invalid_address);
    CHECK(socket.send({{}, 9}, {}).error() == Error::invalid_address);
    CHECK(socket.send({second, 0}, {}).error() == Error::invalid_address);

    host.interface->set_ipv4({{10, 0, 0, 5}, {255, 255, 255, 0}, {10, 0, 0, 254}});
    CHECK(next_sent(host) == "who has 10.0.0.5");
    REQUIRE(socket.send(far, {}));
    host.interface->poll(0ms);
    CHECK(next_sent(host) == "who has 10.0.0.254");
    REQUIRE(socket.send({{10, 0, 0, 255}, 9}, {}));
    CHECK(next_sent(host) == to_everyone);
}

TEST_CASE("a frame with any bit flipped, cut short or wrongly addressed is dropped; padding is ignored",
          "[ip]") {
    Host host{machine(1)};
    DatagramSocket socket = DatagramSocket::udp(*host.interface, 7).value();
    const auto is_delivered = [&](Bytes frame) {
        host.interface->receive(frame, 0ms);
        return !error_of(socket);
    };
    Buffer good = udp_frame(second, first, 7);
    for (std::size_t bit = 14 * 8; bit != good.size() * 8; ++bit) {
        Buffer flipped = good;
        flipped[bit / 8] ^= std::byte{1} << (bit % 8);
        REQUIRE_FALSE(is_delivered(flipped));
    }
    for (std::size_t size = 0; size != good.size(); ++size) {
        REQUIRE_FALSE(is_delivered(Buffer(good.data(), good.data() + size)));
    }
    CHECK_FALSE(is_delivered(udp_frame(second, {10, 0, 0, 3}, 7)));
    CHECK_FALSE(is_delivered(udp_frame(second, Ipv4Address::loopback(), 7)));
    CHECK_FALSE(is_delivered(udp_frame(Ipv4Address::loopback(), first, 7)));
    CHECK_FALSE(is_delivered(udp_frame(first, first, 7)));
    CHECK_FALSE(is_delivered(udp_frame(Ipv4Address::broadcast(), first, 7)));
    CHECK(is_delivered(udp_frame(second, {10, 0, 0, 255}, 7)));
    good.resize(200);
    CHECK(is_delivered(good));
    good[5] = std::byte{3};
    CHECK_FALSE(is_delivered(good));
}

TEST_CASE("without an address, UDP can broadcast and receives for any address", "[udp]") {
    InterfaceOptions options = machine(1);
    options.ipv4 = {};
    Host host{options};
    DatagramSocket socket = DatagramSocket::udp(*host.interface, 68).value();
    CHECK(socket.send({second, 67}, {}).error() == Error::no_route);
    REQUIRE(socket.send({Ipv4Address::broadcast(), 67}, {}));
    CHECK(next_sent(host) == to_everyone);
    host.interface->receive(udp_frame(second, {10, 0, 0, 50}, 68), 0ms);
    CHECK_FALSE(error_of(socket));
}

TEST_CASE("UDP and ping carry every size, in fragments if need be, on each medium and on loopback", "[udp]") {
    const Medium medium = GENERATE(Medium::ethernet, Medium::ip);
    const Ipv4Address target = GENERATE(as<Ipv4Address>{}, second, Ipv4Address::loopback());
    const std::size_t size = GENERATE(as<std::size_t>{}, 0, 1, 1472, 1473, 4000, DatagramSocket::max_payload);
    Network network{{.reordering = 50}, machine(1, medium), machine(2, medium)};
    DatagramSocket sender = DatagramSocket::udp(*network.a.interface).value();
    DatagramSocket echo = DatagramSocket::echo(*network.a.interface).value();
    DatagramSocket receiver =
        DatagramSocket::udp(*(target == second ? network.b : network.a).interface, 7).value();
    Buffer buffer(20'000);

    REQUIRE(sender.send({target, 7}, stream_bytes(0, size)));
    network.wait(100ms);
    const Datagram datagram = receiver.receive(buffer).value();
    CHECK(datagram.from.port == sender.port());
    CHECK(same_bytes(datagram.payload, stream_bytes(0, size)));

    REQUIRE(echo.send({target, 42}, stream_bytes(5, size)));
    network.wait(100ms);
    const Datagram reply = echo.receive(buffer).value();
    CHECK(reply.from == Endpoint{target, 42});
    CHECK(reply.time_to_live == 64);
    CHECK(same_bytes(reply.payload, stream_bytes(5, size)));
}

TEST_CASE("an incomplete datagram is never delivered, and is forgotten after 15 s", "[udp]") {
    Host sender{machine(2, Medium::ip)};
    Host host{machine(1, Medium::ip)};
    DatagramSocket socket = DatagramSocket::udp(*host.interface, 7).value();
    REQUIRE(DatagramSocket::udp(*sender.interface)->send({first, 7}, stream_bytes(0, 2000)));
    host.interface->receive(sender.take(), 0s);
    CHECK(error_of(socket) == Error::would_block);
    CHECK(host.interface->next_deadline() == 15s);
    host.interface->poll(15s);
    host.interface->receive(sender.take(), 15s);
    CHECK(error_of(socket) == Error::would_block);
}

TEST_CASE("a UDP socket has limits, and learns of a closed port", "[udp]") {
    Network network;
    DatagramSocket sender = DatagramSocket::udp(*network.a.interface).value();
    DatagramSocket receiver = DatagramSocket::udp(*network.b.interface, 7, 2 * 112).value();
    CHECK(DatagramSocket::udp(*network.b.interface, 7).error() == Error::address_in_use);
    CHECK(sender.send({second, 7}, stream_bytes(0, DatagramSocket::max_payload + 1)).error() ==
          Error::message_too_long);

    for (std::size_t index = 0; index != 3; ++index) {
        REQUIRE(sender.send({second, 7}, stream_bytes(index, 100)));
    }
    network.wait(100ms);
    Buffer buffer(100);
    CHECK(receiver.receive(std::span{buffer}.first(99))->truncated);
    const Datagram whole = receiver.receive(buffer).value();
    CHECK_FALSE(whole.truncated);
    CHECK(same_bytes(whole.payload, stream_bytes(1, 100)));
    CHECK(error_of(receiver) == Error::would_block);

    REQUIRE(sender.send({{10, 0, 0, 255}, 8}, {}));
    network.wait(100ms);
    CHECK(error_of(sender) == Error::would_block);
    REQUIRE(sender.send({second, 8}, {}));
    network.wait(100ms);
    CHECK(error_of(sender) == Error::connection_refused);
}

TEST_CASE("a guest answers nothing that belongs to the driver, and needs no ARP", "[ip]") {
    InterfaceOptions options = machine(1);
    options.guest = true;
    Host host{options};
    const TcpSocket socket = TcpSocket::connect(*host.interface, {second, 80}).value();
    host.interface->poll(0ms);
    CHECK(next_sent(host) == to_everyone);
    CHECK(next_sent(host) == "who has 10.0.0.2");

    const wire::IcmpMessage ping{.type = wire::IcmpMessage::Type::echo_request, .payload = {}};
    host.interface->receive(frame_to_first(ip_packet({second, first, wire::Protocol::icmp}, ping.header())),
                            0ms);
    host.interface->receive(udp_frame(second, first, 7), 0ms);
    host.interface->receive(
        frame_to_first(tcp_packet(second, first, {80, 81, {}, {}, wire::TcpSegment::syn})), 0ms);
    host.interface->receive(arp_frame(ArpPacket::Operation::request, {10, 0, 0, 3}, first, 3), 0ms);
    CHECK(next_sent(host) == to_second); // The SYN again, now that the peer's packets have shown the way.
    CHECK(next_sent(host) == "nothing");
}

TEST_CASE("two programs on one machine reach each other through the link", "[ip]") {
    InterfaceOptions driver = machine(1);
    driver.link_reaches_local_ports = true;
    InterfaceOptions guest = driver;
    guest.guest = true;
    guest.seed = {7, 7};
    Network network{{}, guest, driver};
    const Ipv4Address address = GENERATE(as<Ipv4Address>{}, first, Ipv4Address::loopback());

    TcpAcceptor acceptor = TcpAcceptor::listen(*network.b.interface, 80).value();
    const TcpSocket accepted = TcpSocket::connect(*network.a.interface, {address, 80}).value();
    const TcpSocket refused = TcpSocket::connect(*network.a.interface, {address, 81}).value();
    network.wait(100ms);
    CHECK(acceptor.accept().value().remote() == accepted.local());
    CHECK(refused.connected().error() == Error::connection_refused);
}
