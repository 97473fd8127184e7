#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <r2/net/stream.hpp>
#include <r2/net/tcp_socket.hpp>

namespace r2::net {

namespace detail {
template <typename Socket>
class Attached;
}

/// A TCP connection. Destroying it closes it: what was written is still delivered, then the end of the
/// stream.
///
/// A task that waits on it when it is destroyed gets `std::errc::operation_canceled`. Once moved from, it may
/// only be assigned to or destroyed, and the same holds for listeners and UDP sockets.
class TcpStream final : public Stream {
public:
    /// `Stack::connect` on `Stack::shared()`.
    static task<Result<TcpStream>> connect(std::string_view host, std::uint16_t port,
                                           TcpOptions options = {});

    explicit TcpStream(std::unique_ptr<detail::Attached<TcpSocket>> state) noexcept;
    TcpStream(const TcpStream&) = delete;
    TcpStream(TcpStream&& other) noexcept;
    TcpStream& operator=(const TcpStream&) = delete;
    TcpStream& operator=(TcpStream&& other) noexcept;
    ~TcpStream() override;

    task<Result<std::size_t>> read(std::span<std::byte> buffer) override;
    task<Result<>> write(std::span<const std::byte> data) override;
    task<Result<>> shutdown() override;
    using Stream::write;

    /// Fills `buffer`, or fails with `Error::unexpected_end`. If it fails or is cancelled, it may have taken
    /// a part.
    task<Result<>> read_exactly(std::span<std::byte> buffer);

    /// Waits until the peer has acknowledged all that was written, and the end of the stream after
    /// `shutdown`.
    task<Result<>> flush();

    /// Resets the connection at once, and drops what is queued.
    void abort() noexcept override;

    /// `read` for a program with a loop of its own: it fails with `Error::would_block` instead of waiting.
    [[nodiscard]] Result<std::size_t> try_read(std::span<std::byte> buffer) noexcept;

    /// Queues as much of `data` as fits and counts it, or fails with `Error::would_block`.
    [[nodiscard]] Result<std::size_t> try_write(std::span<const std::byte> data) noexcept;

    [[nodiscard]] Endpoint local() const noexcept;
    [[nodiscard]] Endpoint remote() const noexcept;

private:
    std::unique_ptr<detail::Attached<TcpSocket>> state_;
};

/// A listening TCP port, from `Stack::listen`. Destroying it resets the connections that were not accepted.
class TcpListener {
public:
    explicit TcpListener(std::unique_ptr<detail::Attached<TcpAcceptor>> state) noexcept;
    TcpListener(const TcpListener&) = delete;
    TcpListener(TcpListener&& other) noexcept;
    TcpListener& operator=(const TcpListener&) = delete;
    TcpListener& operator=(TcpListener&& other) noexcept;
    ~TcpListener();

    /// Waits for a connection whose handshake is complete. A cancelled `accept` loses none.
    task<Result<TcpStream>> accept();

    /// Fails with `Error::would_block` instead of waiting.
    [[nodiscard]] Result<TcpStream> try_accept();

    [[nodiscard]] std::uint16_t port() const noexcept;

private:
    std::unique_ptr<detail::Attached<TcpAcceptor>> state_;
};

} // namespace r2::net
