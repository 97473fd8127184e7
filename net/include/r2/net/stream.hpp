#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <r2/result.hpp>
#include <r2/task/task.hpp>

namespace r2::net {

/// Bytes in order, both ways: a TCP connection, or TLS on top of another stream.
///
/// One task may read while another writes. Time-outs and cancellation come from outside, as in
/// `with_timeout(5s, stream.read(buffer))`. Destroying a stream closes it.
class Stream {
public:
    virtual ~Stream() = default;

    /// Waits for at least one byte, and gives how many it stored. Zero means that the peer has finished
    /// in good order, or that `buffer` is empty. A cancelled read loses nothing.
    virtual task<Result<std::size_t>> read(std::span<std::byte> buffer) = 0;

    /// Waits until all of `data` is on its way. A write that fails or is cancelled may have sent a part.
    virtual task<Result<>> write(std::span<const std::byte> data) = 0;

    /// Tells the peer that nothing more will be written. Reading goes on.
    virtual task<Result<>> shutdown() = 0;

    /// Ends the stream at once, in a way that the peer sees as a failure and not as the end of the data.
    virtual void abort() noexcept = 0;

    /// Writes text. A derived class keeps this overload with `using Stream::write`.
    task<Result<>> write(std::string_view text) { return write(std::as_bytes(std::span(text))); }

protected:
    Stream() = default;
    Stream(const Stream&) = default;
    Stream(Stream&&) = default;
    Stream& operator=(const Stream&) = default;
    Stream& operator=(Stream&&) = default;
};

} // namespace r2::net
