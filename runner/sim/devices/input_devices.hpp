#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "input_script.hpp"
#include "sim/abi.hpp"

namespace r2run::sim {

/// The few processes that listen to a device, each with a queue that drops the newest when it is full.
/// An entry belongs to a scheduler slot, so one that is left behind passes to the next program there.
template <class Event, std::size_t Capacity>
class Subscribers {
public:
    struct Entry {
        std::size_t slot;
        std::uint64_t mailbox;
        std::deque<Event> queue{};
    };

    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    /// Fails if all entries are taken. A second call takes a second one.
    bool subscribe(std::size_t slot, std::uint64_t mailbox = 0) {
        if (entries_.size() == most_entries) {
            return false;
        }
        entries_.push_back({.slot = slot, .mailbox = mailbox, .queue = std::exchange(unheard_, {})});
        return true;
    }

    void unsubscribe(std::size_t slot) {
        if (const auto entry = std::ranges::find(entries_, slot, &Entry::slot); entry != entries_.end()) {
            entries_.erase(entry);
        }
    }

    /// With no subscriber the event waits for one: a script answers a prompt sooner than any person could.
    void push(const Event& event) {
        if (entries_.empty() && unheard_.size() < Capacity) {
            unheard_.push_back(event);
        }
        for (Entry& entry : entries_) {
            if (entry.queue.size() < Capacity) {
                entry.queue.push_back(event);
            }
        }
    }

    /// Returns the count of events moved to the buffer.
    std::size_t read(std::size_t slot, std::span<Event> buffer) {
        const auto entry = std::ranges::find(entries_, slot, &Entry::slot);
        std::size_t count = 0;
        for (; entry != entries_.end() && !entry->queue.empty() && count < buffer.size(); ++count) {
            buffer[count] = entry->queue.front();
            entry->queue.pop_front();
        }
        return count;
    }

private:
    static constexpr std::size_t most_entries = 5;
    std::vector<Entry> entries_;
    std::deque<Event> unheard_;
};

using Keyboard = Subscribers<std::uint8_t, 255>;
using Mouse = Subscribers<abi::MousePacket, 64>;

[[nodiscard]] std::vector<std::uint8_t> scancodes_of(const KeyEvent& event);
[[nodiscard]] abi::MousePacket packet_of(const MouseEvent& event);

} // namespace r2run::sim
