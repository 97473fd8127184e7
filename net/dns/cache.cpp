#include "dns/cache.hpp"

#include <algorithm>

namespace r2::net::dns {

std::optional<Answer> Cache::find(const Name& name, Time now) noexcept {
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    if (entry == entries_.end() || now >= entry->expiry) {
        return std::nullopt;
    }
    entries_.splice(entries_.begin(), entries_, entry);
    return entry->answer;
}

void Cache::store(const Name& name, const Answer& answer, Time now) {
    entries_.push_front({name, answer, now + answer.time_to_live});
    const Entry* const added = &entries_.front();
    entries_.remove_if(
        [&](const Entry& entry) { return now >= entry.expiry || (&entry != added && entry.name == name); });
    if (entries_.size() > capacity) {
        entries_.pop_back();
    }
}

} // namespace r2::net::dns
