#include "pool.hpp"

#include <r2/net/http/client.hpp>

namespace r2::http::detail {

std::unique_ptr<PooledConnection> Pool::take(std::string_view origin) noexcept {
    for (auto& slot : idle_) {
        if (slot && slot->origin == origin) {
            return std::move(slot);
        }
    }
    return nullptr;
}

void Pool::put(std::unique_ptr<PooledConnection> connection) noexcept {
    // Each one moves a slot back, until one lands in a gap or falls off the end.
    for (auto slot = idle_.begin(); slot != idle_.end() && connection; ++slot) {
        slot->swap(connection);
    }
}

void ReturnToPool::operator()(PooledConnection* connection) const noexcept {
    std::unique_ptr<PooledConnection> owner(connection);
    if (!owner->answered || !owner->skip_body()) {
        owner->stream().abort(); // A proper close would go on sending to a peer that nobody waits for.
    } else if (owner->keep_alive && !owner->has_input()) {
        pool->put(std::move(owner));
    }
}

} // namespace r2::http::detail
