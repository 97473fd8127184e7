#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "settings.hpp"

namespace dish {

struct Endpoint {
    std::string id;
    std::string name;
    std::string host;
    /// Zero if the list names no valid one.
    std::uint16_t port = 0;
    std::string path;
    /// Any 2xx will do if there are none.
    std::vector<int> expected_statuses;
};

/// Whether each endpoint passed, by id.
using Results = std::map<std::string, bool>;

Outcome<std::vector<Endpoint>> parse_endpoints(std::string_view json);
std::string to_json(const Results& results);

/// An HTTP request for a URL, a connection for a host with a port, and otherwise a ping. Gives what was seen.
r2::task<Outcome<std::string>> check(const Endpoint& endpoint, std::chrono::seconds timeout);

} // namespace dish
