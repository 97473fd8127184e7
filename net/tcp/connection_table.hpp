#pragma once

#include <array>
#include <utility>

#include "tcp/connection.hpp"

namespace r2::net::detail {

/// The connections that are not closed, by flow.
class ConnectionTable {
public:
    /// A secret `multiplier` keeps a peer from choosing ports that all share a bucket.
    explicit ConnectionTable(std::uint64_t multiplier) noexcept : multiplier_(multiplier | 1U) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] Connection* find(const Flow& flow) const noexcept {
        Connection* connection = buckets_[bucket_of(flow)];
        while (connection != nullptr && connection->flow() != flow) {
            connection = connection->next_in_bucket_;
        }
        return connection;
    }

    void insert(Connection& connection) noexcept {
        connection.next_in_bucket_ = std::exchange(buckets_[bucket_of(connection.flow())], &connection);
        ++size_;
    }

    void erase(Connection& connection) noexcept {
        Connection** link = &buckets_[bucket_of(connection.flow())];
        while (*link != &connection) {
            link = &(*link)->next_in_bucket_;
        }
        *link = connection.next_in_bucket_;
        --size_;
    }

    /// `visit` may erase the connection that it is given.
    template <typename Visitor>
    void for_each(Visitor visit) const noexcept {
        for (Connection* connection : buckets_) {
            while (connection != nullptr) {
                visit(*std::exchange(connection, connection->next_in_bucket_));
            }
        }
    }

private:
    static constexpr unsigned bucket_bits = 8;

    [[nodiscard]] std::size_t bucket_of(const Flow& flow) const noexcept {
        return (flow.ports() << 32U | flow.remote.address.value()) * multiplier_ >> (64 - bucket_bits);
    }

    std::uint64_t multiplier_;
    std::size_t size_ = 0;
    std::array<Connection*, 1U << bucket_bits> buckets_{};
};

} // namespace r2::net::detail
