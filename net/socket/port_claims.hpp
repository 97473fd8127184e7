#pragma once

#include <cstdint>
#include <vector>

#include <r2/net/link.hpp>
#include <r2/net/tcp_socket.hpp>

namespace r2::net::detail {

/// Opens TCP sockets on ports that the link delivers, and gives each port back when nothing uses it.
class PortClaims {
public:
    PortClaims(Link& link, Interface& interface) noexcept
        : link_(&link), interface_(&interface), scarce_(link.describe().guest) {}

    [[nodiscard]] Result<TcpSocket> connect(Endpoint remote, const TcpOptions& options);
    [[nodiscard]] Result<TcpAcceptor> listen(std::uint16_t port, const TcpOptions& options,
                                             std::uint16_t backlog);

    void release_idle();

    [[nodiscard]] bool empty() const noexcept { return claims_.empty(); }

private:
    struct Claim {
        std::uint16_t port;
        bool outgoing;
    };

    Link* link_;
    Interface* interface_;
    bool scarce_; ///< A guest's ports come from a small table that the whole machine shares.
    std::vector<Claim> claims_;
};

} // namespace r2::net::detail
