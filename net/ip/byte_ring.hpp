#pragma once

#include <algorithm>
#include <memory>

#include "wire/checksum.hpp"

namespace r2::net::detail {

using wire::Bytes;

/// An array on the heap whose size is kept elsewhere.
template <typename T>
using HeapArray = std::unique_ptr<T[]>;

/// A queue of bytes in one block of memory. Offsets count from the oldest byte, and may reach past the queued
/// ones into free space, where bytes can wait to be committed.
class ByteRing {
public:
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] std::size_t space() const noexcept { return capacity_ - size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    /// Moves to a block of at least `size()` bytes, or stays as it is if there is no memory. Growing keeps
    /// uncommitted bytes too.
    bool resize(std::size_t capacity) noexcept;

    void write(std::size_t offset, Bytes data) noexcept;
    void read(std::size_t offset, std::span<std::byte> to) const noexcept;

    [[nodiscard]] wire::Sum write_and_sum(std::size_t offset, Bytes data) noexcept {
        const std::span<std::byte> first = run(offset, data.size());
        const wire::Sum sum = wire::copy_and_sum(first.data(), data.first(first.size()));
        if (first.size() == data.size()) {
            return sum;
        }
        return sum + wire::copy_and_sum(data_.get(), data.subspan(first.size())).at_offset(first.size());
    }

    [[nodiscard]] wire::Sum read_and_sum(std::size_t offset, std::span<std::byte> to) const noexcept {
        const Bytes first = run(offset, to.size());
        const wire::Sum sum = wire::copy_and_sum(to.data(), first);
        if (first.size() == to.size()) {
            return sum;
        }
        const Bytes second{data_.get(), to.size() - first.size()};
        return sum + wire::copy_and_sum(to.data() + first.size(), second).at_offset(first.size());
    }

    /// The oldest bytes, as far as they are contiguous.
    [[nodiscard]] Bytes front() const noexcept { return run(0, size_); }

    void commit(std::size_t count) noexcept { size_ += static_cast<std::uint32_t>(count); }

    void append(Bytes data) noexcept {
        write(size_, data);
        commit(data.size());
    }

    void drop(std::size_t count) noexcept {
        head_ = static_cast<std::uint32_t>(index_of(count));
        size_ -= static_cast<std::uint32_t>(count);
    }

private:
    [[nodiscard]] std::size_t index_of(std::size_t offset) const noexcept {
        const std::size_t index = head_ + offset;
        return index < capacity_ ? index : index - capacity_;
    }

    /// Up to `count` bytes from `offset`, ending where the block does.
    [[nodiscard]] std::span<std::byte> run(std::size_t offset, std::size_t count) const noexcept {
        const std::size_t index = index_of(offset);
        return {data_.get() + index, std::min(count, capacity_ - index)};
    }

    HeapArray<std::byte> data_;
    std::uint32_t capacity_ = 0;
    std::uint32_t head_ = 0;
    std::uint32_t size_ = 0;
};

/// A queue of packets, which takes memory as it needs it.
class PacketQueue {
public:
    [[nodiscard]] bool empty() const noexcept { return ring_.empty(); }

    /// The bytes held, counting four more for each packet.
    [[nodiscard]] std::size_t size() const noexcept { return ring_.size(); }

    /// Queues `head` and `body` as one packet, unless that takes more than `limit` bytes in all.
    bool push(Bytes head, Bytes body, std::size_t limit) noexcept;

    /// Removes the oldest packet: fills `head`, then as much of `body` as it can, and returns the body's
    /// size.
    std::size_t pop(std::span<std::byte> head, std::span<std::byte> body) noexcept;

private:
    ByteRing ring_;
};

} // namespace r2::net::detail
