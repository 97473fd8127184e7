#pragma once

#include "ip/byte_ring.hpp"

namespace r2::net::detail {

/// The memory that the TCP buffers of one interface share.
struct BufferBudget {
    std::size_t limit = 0;
    std::size_t used = 0;

    [[nodiscard]] std::size_t left() const noexcept { return limit - std::min(used, limit); }
};

/// A connection's send or receive buffer, which grows within its own limit and the shared budget.
class StreamBuffer : public ByteRing {
public:
    /// What a buffer gets even when the budget is used up, so that every connection can make progress.
    static constexpr std::size_t guaranteed = 2048;

    static constexpr std::uint32_t min_limit = 256;
    static constexpr std::uint32_t max_limit = 16 * 1024 * 1024;

    StreamBuffer(BufferBudget& budget, std::uint32_t limit) noexcept
        : budget_(budget), limit_(std::clamp<std::uint32_t>(limit, min_limit, max_limit)) {}
    StreamBuffer(const StreamBuffer&) = delete;
    StreamBuffer& operator=(const StreamBuffer&) = delete;
    ~StreamBuffer() { release(); }

    [[nodiscard]] std::size_t limit() const noexcept { return limit_; }

    /// How much of `wanted` it may have. Taking only a part of what is left keeps some for later connections.
    [[nodiscard]] std::size_t allowance(std::size_t wanted) const noexcept {
        return std::min({std::max(std::min(wanted, capacity() + budget_.left() / 4), guaranteed), limit()});
    }

    /// Grows towards `wanted`, if the gain is worth a copy. Returns whether it has any room at all.
    bool grow(std::size_t wanted) noexcept {
        const std::size_t allowed = allowance(wanted);
        const bool is_worthwhile = allowed > capacity() + (allowed == limit() ? 0 : capacity() / 4);
        if (is_worthwhile && !set_capacity(allowed) && capacity() == 0) {
            set_capacity(allowance(0));
        }
        return capacity() != 0;
    }

    /// Gives memory back if it is empty and others are short of it.
    void relax() noexcept {
        if (empty() && capacity() > guaranteed && budget_.left() < budget_.limit / 4) {
            set_capacity(guaranteed);
        }
    }

    void release() noexcept {
        drop(size());
        set_capacity(0);
    }

private:
    bool set_capacity(std::size_t bytes) noexcept {
        budget_.used -= capacity();
        const bool has_moved = resize(bytes);
        budget_.used += capacity();
        return has_moved;
    }

    BufferBudget& budget_;
    std::uint32_t limit_;
};

} // namespace r2::net::detail
