#pragma once

#include <cstddef>
#include <list>
#include <optional>

#include <r2/net/interface.hpp>

#include "dns/message.hpp"

namespace r2::net::dns {

/// Keeps answers for their time to live. When it is full, the one unused for longest goes.
class Cache {
public:
    static constexpr std::size_t capacity = 32;

    [[nodiscard]] std::optional<Answer> find(const Name& name, Time now) noexcept;
    void store(const Name& name, const Answer& answer, Time now);
    void clear() noexcept { entries_.clear(); }

private:
    struct Entry {
        Name name;
        Answer answer;
        Time expiry;
    };

    std::list<Entry> entries_; ///< The latest used first.
};

} // namespace r2::net::dns
