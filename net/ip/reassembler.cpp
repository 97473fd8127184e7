#include "ip/reassembler.hpp"

#include <algorithm>
#include <new>

namespace r2::net::detail {
namespace {

constexpr Time lifetime = std::chrono::seconds{15};

bool same_datagram(const wire::Ipv4Header& a, const wire::Ipv4Header& b) noexcept {
    return a.identification == b.identification && a.source == b.source && a.destination == b.destination &&
           a.protocol == b.protocol;
}

} // namespace

std::unique_ptr<Reassembler::Datagram> Reassembler::add(const wire::Ipv4Packet& fragment, Time now) noexcept {
    constexpr std::size_t unit = Datagram::unit;
    const std::size_t begin = fragment.header.fragment_offset();
    const std::size_t end = begin + fragment.payload.size();
    const bool is_last = (fragment.header.fragmentation & wire::Ipv4Header::more_fragments) == 0;
    if (end > max_datagram_size || (!is_last && end % unit != 0)) {
        return nullptr;
    }
    std::unique_ptr<Datagram>& slot = slot_for(fragment.header, now);
    if (!slot) {
        return nullptr;
    }
    Datagram& datagram = *slot;
    if (is_last) {
        // A second, different end could expose bytes that were never written.
        if (datagram.size_ != 0 && datagram.size_ != end) {
            slot.reset();
            return nullptr;
        }
        datagram.size_ = end;
    }
    std::ranges::copy(fragment.payload, datagram.bytes_.data() + begin);
    for (std::size_t at = begin; at < end; at += unit) {
        datagram.present_[at / unit] = true;
    }
    while (datagram.whole_units_ != datagram.present_.size() && datagram.present_[datagram.whole_units_]) {
        ++datagram.whole_units_;
    }
    const bool is_complete = datagram.size_ != 0 && datagram.whole_units_ * unit >= datagram.size_;
    return is_complete ? std::move(slot) : nullptr;
}

void Reassembler::expire(Time now) noexcept {
    next_deadline_ = never;
    for (std::unique_ptr<Datagram>& slot : slots_) {
        if (slot && slot->expiry_ <= now) {
            slot.reset();
        } else if (slot) {
            next_deadline_ = std::min(next_deadline_, slot->expiry_);
        }
    }
}

std::unique_ptr<Reassembler::Datagram>& Reassembler::slot_for(const wire::Ipv4Header& header,
                                                              Time now) noexcept {
    for (std::unique_ptr<Datagram>& slot : slots_) {
        if (slot && same_datagram(slot->header_, header)) {
            return slot;
        }
    }
    std::unique_ptr<Datagram>& oldest = *std::ranges::min_element(
        slots_, {}, [](const std::unique_ptr<Datagram>& slot) { return slot ? slot->expiry_ : Time::min(); });
    oldest.reset();
    oldest.reset(new (std::nothrow) Datagram);
    if (oldest) {
        oldest->header_ = header;
        oldest->header_.fragmentation = 0;
        oldest->expiry_ = now + lifetime;
        next_deadline_ = std::min(next_deadline_, oldest->expiry_);
    }
    return oldest;
}

} // namespace r2::net::detail
