#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "connection.hpp"

namespace r2::http::detail {

class PooledConnection : public Connection {
public:
    using Connection::Connection;

    std::string origin;
    /// False from a request's start until its response's head, and so after a failure or a cancellation.
    bool answered = false;
    bool keep_alive = false;
};

/// A client's idle connections. The oldest makes room for a new one.
class Pool {
public:
    explicit Pool(std::size_t capacity) : idle_(capacity) {}

    /// Null if there is none to this origin.
    [[nodiscard]] std::unique_ptr<PooledConnection> take(std::string_view origin) noexcept;
    void put(std::unique_ptr<PooledConnection> connection) noexcept;

private:
    /// Newest first, with gaps where one was taken.
    std::vector<std::unique_ptr<PooledConnection>> idle_;
};

} // namespace r2::http::detail
