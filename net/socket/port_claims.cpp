#include "socket/port_claims.hpp"

namespace r2::net::detail {
namespace {

// Only a connection to the same peer takes a port, so a second try is rare.
constexpr int random_tries = 32;

template <typename T>
bool is_taken(const Result<T>& opened) {
    return !opened && opened.error() == Error::address_in_use;
}

} // namespace

Result<TcpSocket> PortClaims::connect(Endpoint remote, const TcpOptions& options) {
    release_idle();
    // Connections to different peers can share a port.
    for (const Claim& claim : claims_) {
        if (claim.outgoing) {
            if (auto socket = TcpSocket::connect(*interface_, remote, options, claim.port);
                !is_taken(socket)) {
                return socket;
            }
        }
    }
    for (int tries = 0; tries < random_tries; ++tries) {
        const auto port = link_->bind_any_port(interface_->random());
        if (!port) {
            return fail(port.error());
        }
        if (scarce_) {
            claims_.push_back({*port, true});
        }
        if (auto socket = TcpSocket::connect(*interface_, remote, options, *port); !is_taken(socket)) {
            return socket;
        }
    }
    return fail(Error::no_free_port);
}

Result<TcpAcceptor> PortClaims::listen(std::uint16_t port, const TcpOptions& options, std::uint16_t backlog) {
    release_idle();
    auto acceptor = TcpAcceptor::listen(*interface_, port, options, backlog);
    if (!acceptor) {
        return acceptor;
    }
    if (const auto bound = link_->bind_port(acceptor->port()); !bound) {
        return fail(bound.error());
    }
    std::erase_if(claims_, [&](const Claim& claim) { return claim.port == acceptor->port(); });
    claims_.push_back({acceptor->port(), false});
    return acceptor;
}

void PortClaims::release_idle() {
    std::erase_if(claims_, [this](const Claim& claim) {
        const bool idle = !interface_->uses_tcp_port(claim.port);
        if (idle) {
            link_->unbind_port(claim.port);
        }
        return idle;
    });
}

} // namespace r2::net::detail
