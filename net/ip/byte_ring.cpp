#include "ip/byte_ring.hpp"

#include <bit>
#include <new>

namespace r2::net::detail {

bool ByteRing::resize(std::size_t capacity) noexcept {
    HeapArray<std::byte> data;
    if (capacity != 0) {
        data.reset(new (std::nothrow) std::byte[capacity]);
        if (!data) {
            return false;
        }
        read(0, {data.get(), std::min<std::size_t>(capacity, capacity_)});
    }
    data_ = std::move(data);
    capacity_ = static_cast<std::uint32_t>(capacity);
    head_ = 0;
    return true;
}

void ByteRing::write(std::size_t offset, Bytes data) noexcept {
    const std::span<std::byte> first = run(offset, data.size());
    std::copy_n(data.data(), first.size(), first.data());
    std::copy_n(data.data() + first.size(), data.size() - first.size(), data_.get());
}

void ByteRing::read(std::size_t offset, std::span<std::byte> to) const noexcept {
    const Bytes first = run(offset, to.size());
    std::copy_n(first.data(), first.size(), to.data());
    std::copy_n(data_.get(), to.size() - first.size(), to.data() + first.size());
}

bool PacketQueue::push(Bytes head, Bytes body, std::size_t limit) noexcept {
    const auto body_size = static_cast<std::uint32_t>(body.size());
    const std::size_t needed = ring_.size() + sizeof body_size + head.size() + body.size();
    if (needed > limit ||
        (needed > ring_.capacity() && !ring_.resize(std::min(std::bit_ceil(needed), limit)))) {
        return false;
    }
    ring_.append(std::as_bytes(std::span{&body_size, 1}));
    ring_.append(head);
    ring_.append(body);
    return true;
}

std::size_t PacketQueue::pop(std::span<std::byte> head, std::span<std::byte> body) noexcept {
    std::uint32_t body_size = 0;
    ring_.read(0, std::as_writable_bytes(std::span{&body_size, 1}));
    ring_.read(sizeof body_size, head);
    ring_.drop(sizeof body_size + head.size());
    ring_.read(0, body.first(std::min<std::size_t>(body_size, body.size())));
    ring_.drop(body_size);
    return body_size;
}

} // namespace r2::net::detail
