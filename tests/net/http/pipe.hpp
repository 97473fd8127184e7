#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <utility>

#include <r2/net/error.hpp>
#include <r2/net/http/body.hpp>
#include <r2/net/stream.hpp>
#include <r2/task.hpp>

/// Connections in memory, for tests that run on the host.
namespace r2::test {

inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// One direction of a pipe.
struct Lane {
    std::string bytes;
    bool finished = false;
    bool reset = false;
    bool has_reader = true;
    WaitList changed;
};

class PipeEnd final : public net::Stream {
public:
    static constexpr std::size_t capacity = 64 * 1024;

    PipeEnd(std::shared_ptr<Lane> in, std::shared_ptr<Lane> out, std::size_t max_read)
        : in_(std::move(in)), out_(std::move(out)), max_read_(max_read) {}
    PipeEnd(const PipeEnd&) = delete;
    PipeEnd& operator=(const PipeEnd&) = delete;

    ~PipeEnd() override {
        in_->has_reader = false;
        out_->finished = true;
        in_->changed.notify_all();
        out_->changed.notify_all();
    }

    task<Result<std::size_t>> read(std::span<std::byte> buffer) override {
        while (in_->bytes.empty() && !in_->finished && !in_->reset) {
            co_await in_->changed.wait();
        }
        if (in_->bytes.empty() && in_->reset) {
            co_return fail(net::Error::connection_reset);
        }
        const std::size_t count = std::min({buffer.size(), in_->bytes.size(), max_read_});
        std::memcpy(buffer.data(), in_->bytes.data(), count);
        in_->bytes.erase(0, count);
        in_->changed.notify_all();
        co_return count;
    }

    using Stream::write;

    task<Result<>> write(std::span<const std::byte> data) override {
        while (out_->has_reader && out_->bytes.size() >= capacity) {
            co_await out_->changed.wait();
        }
        if (!out_->has_reader) {
            co_return fail(net::Error::connection_reset);
        }
        out_->bytes.resize(out_->bytes.size() + data.size());
        std::ranges::copy(data, std::as_writable_bytes(std::span(out_->bytes)).last(data.size()).begin());
        out_->changed.notify_all();
        co_return {};
    }

    task<Result<>> shutdown() override {
        out_->finished = true;
        out_->changed.notify_all();
        co_return {};
    }

    void abort() noexcept override {
        out_->reset = true;
        out_->changed.notify_all();
    }

private:
    std::shared_ptr<Lane> in_;
    std::shared_ptr<Lane> out_;
    std::size_t max_read_;
};

struct Pipe {
    /// No read at either end gives more than `max_read` bytes.
    explicit Pipe(std::size_t max_read = unlimited) {
        const auto up = std::make_shared<Lane>();
        const auto down = std::make_shared<Lane>();
        client = std::make_unique<PipeEnd>(down, up, max_read);
        server = std::make_unique<PipeEnd>(up, down, max_read);
    }

    std::unique_ptr<net::Stream> client;
    std::unique_ptr<net::Stream> server;
};

/// Everything up to the end of a stream, or of anything else that has `read`.
template <typename Source>
task<Result<std::string>> read_to_end(Source& source, std::size_t piece = 1000) {
    std::string text;
    std::string buffer(piece, '\0');
    while (true) {
        const Result<std::size_t> count = co_await source.read(std::as_writable_bytes(std::span(buffer)));
        if (!count) {
            co_return fail(count.error());
        }
        if (*count == 0) {
            co_return text;
        }
        text.append(buffer, 0, *count);
    }
}

/// A task that gives `result` without waiting.
template <typename T>
task<Result<T>> ready(Result<T> result) {
    co_return std::move(result);
}

/// What a connector returns.
inline task<Result<std::unique_ptr<net::Stream>>> connected(Pipe& pipe) {
    return ready<std::unique_ptr<net::Stream>>(std::move(pipe.client));
}

/// Gives `text` in pieces, then `failure` if there is one.
inline http::Body::Source source_of(std::string text, std::size_t piece, std::error_code failure = {}) {
    return [text = std::move(text), piece, failure,
            offset = std::size_t{0}](std::span<std::byte> buffer) mutable {
        const std::size_t count = std::min({text.size() - offset, piece, buffer.size()});
        if (count == 0 && failure) {
            return ready<std::size_t>(fail(failure));
        }
        std::memcpy(buffer.data(), &text[offset], count);
        offset += count;
        return ready<std::size_t>(count);
    };
}

/// Bytes of every value, with no short period.
inline std::string pattern(std::size_t size) {
    std::string text(size, '\0');
    for (std::size_t index = 0; index < size; ++index) {
        text[index] = static_cast<char>(index * 7 + index / 251);
    }
    return text;
}

template <typename T>
std::error_code error_of(const Result<T>& result) {
    return result ? std::error_code() : result.error();
}

} // namespace r2::test
