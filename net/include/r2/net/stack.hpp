#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <r2/net/link.hpp>
#include <r2/net/settings.hpp>
#include <r2/net/tcp_stream.hpp>
#include <r2/net/udp_socket.hpp>
#include <r2/task/task.hpp>

namespace r2::net {

namespace detail {
class Engine;
}

enum class LinkType : std::uint8_t {
    ethernet,
    slip,     ///< IPv4 over COM1.
    loopback, ///< Only 127.0.0.0/8 within this program. It needs no hardware.
};

enum class Direction : std::uint8_t { received, sent };

/// An address that is left out comes from the kernel's settings, or else from DHCP.
struct StackOptions {
    LinkType link = LinkType::ethernet;

    /// Giving one turns DHCP off.
    Ipv4Address address{};
    /// If nobody states it: 255.255.255.0.
    Ipv4Address netmask{};
    /// If neither the kernel nor DHCP describes the subnet: its first address.
    Ipv4Address gateway{};
    Ipv4Address name_server{};

    /// Saves asking by ARP, whose replies ABI level 2 gives to the driver alone.
    MacAddress gateway_mac{};

    /// How long `open` waits for an address.
    std::chrono::milliseconds timeout = std::chrono::seconds{10};

    /// How long closing waits for a silent peer to acknowledge what was written.
    std::chrono::milliseconds linger = std::chrono::seconds{10};

    // These bound the memory in use. See `InterfaceOptions`.
    std::uint16_t max_connections = InterfaceOptions{}.max_connections;
    std::uint32_t buffer_memory = InterfaceOptions{}.buffer_memory;

    /// Sees every frame on the link. It must not use the stack.
    void (*trace)(Direction direction, std::span<const std::byte> frame) = nullptr;
};

struct PingOptions {
    std::chrono::milliseconds timeout = std::chrono::seconds{2};
    std::uint16_t sequence = 1;
    std::uint16_t size = 56; ///< Of the payload.
};

struct PingReply {
    Ipv4Address from;
    std::chrono::milliseconds round_trip{};
    std::uint8_t time_to_live = 0;
};

/// A handle to a TCP/IP stack on one link. It works whenever the program waits for a task or calls
/// `r2::poll`.
///
/// Copies and sockets share the stack. When the last of them goes, or the program exits, it closes as `close`
/// does. A `host` is a name or a dotted address, and is copied before the call returns.
class Stack {
public:
    /// Becomes the network driver if there is none, and otherwise works beside it.
    static task<Result<Stack>> open(StackOptions options = {});

    /// Runs on `link` instead of `options.link`.
    static task<Result<Stack>> open_on(std::unique_ptr<Link> link, StackOptions options = {});

    /// The stack that has been open longest. Without one, it opens one with no options that lasts until exit.
    static task<Result<Stack>> shared();

    explicit Stack(std::shared_ptr<detail::Engine> engine) noexcept : engine_(std::move(engine)) {}

    /// Tries each of the host's addresses in turn.
    task<Result<TcpStream>> connect(std::string_view host, std::uint16_t port, TcpOptions options = {}) const;
    task<Result<TcpStream>> connect(Endpoint remote, TcpOptions options = {}) const;

    /// Listens on every local address. A `port` of 0 picks a free one.
    [[nodiscard]] Result<TcpListener> listen(std::uint16_t port, const TcpOptions& options = {},
                                             std::uint16_t backlog = 32) const;

    /// A `port` of 0 picks a free one. Fails with `Error::not_the_driver` beside another driver.
    [[nodiscard]] Result<UdpSocket>
    bind_udp(std::uint16_t port = 0,
             std::uint32_t receive_buffer = DatagramSocket::default_receive_buffer) const;

    /// The host's first address.
    task<Result<Ipv4Address>> resolve(std::string_view host) const;

    /// Up to eight addresses, and at least one.
    task<Result<std::vector<Ipv4Address>>> resolve_all(std::string_view host) const;

    /// Sends one echo request. Beside another driver, only this machine's own addresses work.
    task<Result<PingReply>> ping(std::string_view host, PingOptions options = {}) const;
    task<Result<PingReply>> ping(Ipv4Address address, PingOptions options = {}) const;

    /// Ends every connection after what was written to it, then gives back ports, lease and settings. Fails
    /// with `Error::timed_out` if a peer stopped acknowledging. Sockets then fail with `Error::network_down`.
    task<Result<>> close() const;

    /// They can change, as DHCP or the driver says.
    [[nodiscard]] Settings settings() const noexcept;
    [[nodiscard]] MacAddress mac() const noexcept;

    /// False beside another driver, where only TCP works.
    [[nodiscard]] bool is_driver() const noexcept;

private:
    friend detail::Engine;

    std::shared_ptr<detail::Engine> engine_;
};

// The blocking forms, for use outside tasks. All but `open` use `Stack::shared()`. Any other operation blocks
// as `r2::run(operation)`.

[[nodiscard]] Result<Stack> open(const StackOptions& options = {});
[[nodiscard]] Result<TcpStream> connect(std::string_view host, std::uint16_t port,
                                        const TcpOptions& options = {});
[[nodiscard]] Result<Ipv4Address> resolve(std::string_view host);
[[nodiscard]] Result<PingReply> ping(std::string_view host, const PingOptions& options = {});

} // namespace r2::net
