#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <r2/net/address.hpp>
#include <r2/net/error.hpp>

namespace r2::net {

namespace detail {
class Stack;
}

/// A moment, counted from any fixed point before it. It never goes back.
using Time = std::chrono::milliseconds;

/// The deadline of an interface that has nothing to do.
inline constexpr Time never = Time::max();

/// Where an interface's outgoing frames go.
class FrameSink {
public:
    /// Sends the frame or loses it. It must not use the interface or any socket.
    virtual void transmit(std::span<const std::byte> frame) = 0;

protected:
    ~FrameSink() = default;
};

enum class Medium : std::uint8_t {
    ethernet, ///< Ethernet II frames, at least 60 bytes long when sent; neighbours are found by ARP.
    ip,       ///< Bare IPv4 packets on a point-to-point link such as SLIP; every destination is routed to it.
};

struct Ipv4Settings {
    /// Without one, only loopback and UDP broadcasts work, and UDP to any address is received (for DHCP).
    Ipv4Address address{};
    Ipv4Address netmask{};
    Ipv4Address gateway{};

    constexpr bool operator==(const Ipv4Settings&) const noexcept = default;
};

struct InterfaceOptions {
    Medium medium = Medium::ethernet;
    MacAddress mac{};
    Ipv4Settings ipv4{};

    /// The secret behind ports, sequence numbers and `random()`. It must differ from run to run.
    std::array<std::uint64_t, 2> seed{};

    /// The largest IPv4 packet, from 296 to 1500 bytes.
    std::uint16_t mtu = 1500;

    /// How many full segments a TCP peer may have on their way, for a link that holds only a few. 0: any.
    std::uint16_t max_window_segments = 0;

    /// TCP connections in any state. The oldest one in TIME-WAIT makes room for a new one.
    std::uint16_t max_connections = 512;

    /// The bytes that all TCP buffers share. As it runs out they stop growing, but each can have 2 KiB.
    std::uint32_t buffer_memory = 768 * 1024;

    /// Another program speaks for this address. The interface then answers no ARP, ping or closed UDP port,
    /// learns neighbours from the packets it gets, and broadcasts a packet while its next hop is unknown.
    bool guest = false;

    /// The link carries packets between programs on this machine. A TCP segment for a local address whose
    /// port is not in use here goes to the link, where it would otherwise be refused.
    bool link_reaches_local_ports = false;
};

/// One network interface with its IPv4 stack. It does no I/O and reads no clock.
///
/// Give it every frame that has arrived, let the program use its sockets, then call `poll`. Sockets may
/// outlive it; their operations then fail with `Error::network_down`.
class Interface {
public:
    /// `sink` must outlive the interface, whose destructor resets the connections that are left.
    [[nodiscard]] static Result<Interface> open(FrameSink& sink, const InterfaceOptions& options) noexcept;

    /// Takes one frame, which may be malformed or have padding. Acknowledgements may wait for `poll`.
    void receive(std::span<const std::byte> frame, Time now) noexcept;

    /// Runs the timers that are due and sends what the sockets have queued.
    void poll(Time now) noexcept;

    /// When `poll` is next needed: not after the present if work is waiting, or `never`. Takes constant time.
    /// Any socket operation can bring it forward.
    [[nodiscard]] Time next_deadline() const noexcept;

    [[nodiscard]] const Ipv4Settings& ipv4() const noexcept;

    /// Connections from an address that is given up fail with `Error::network_down`.
    void set_ipv4(const Ipv4Settings& settings) noexcept;

    /// Records a neighbour for good, so that ARP is not needed to reach it.
    void add_neighbor(Ipv4Address address, MacAddress mac) noexcept;

    /// A number that cannot be predicted without the seed.
    [[nodiscard]] std::uint64_t random() noexcept;

    /// Whether a listener, or a connection that is not in TIME-WAIT, has this local port.
    [[nodiscard]] bool uses_tcp_port(std::uint16_t port) const noexcept;

    /// Whether a destroyed TCP socket still has data or its FIN unacknowledged. Poll until it is false before
    /// destroying the interface.
    [[nodiscard]] bool is_draining() const noexcept;

private:
    friend class DatagramSocket;
    friend class TcpAcceptor;
    friend class TcpSocket;

    struct Destroy {
        void operator()(detail::Stack* stack) const noexcept;
    };

    explicit Interface(detail::Stack* stack) noexcept : stack_(stack) {}

    std::unique_ptr<detail::Stack, Destroy> stack_;
};

} // namespace r2::net
