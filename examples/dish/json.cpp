#include <utility>

#include <nlohmann/json.hpp>

#include "endpoint.hpp"

namespace dish {
namespace {

/// Go writes an empty list as null.
template <typename T>
T field(const nlohmann::json& object, const char* key) {
    return object.contains(key) && !object.at(key).is_null() ? object.at(key).get<T>() : T();
}

} // namespace

Outcome<std::vector<Endpoint>> parse_endpoints(std::string_view json) try {
    const auto list = nlohmann::json::parse(json);
    std::vector<Endpoint> endpoints;
    for (const nlohmann::json& entry : list.at("sockets")) {
        const auto port = field<std::int64_t>(entry, "port_tcp");
        endpoints.push_back({
            .id = entry.at("id").get<std::string>(),
            .name = field<std::string>(entry, "socket_name"),
            .host = field<std::string>(entry, "host_name"),
            .port = static_cast<std::uint16_t>(std::in_range<std::uint16_t>(port) ? port : 0),
            .path = field<std::string>(entry, "path_http"),
            .expected_statuses = field<std::vector<int>>(entry, "expected_http_code_array"),
        });
    }
    if (endpoints.empty()) {
        return std::unexpected("the list has no sockets");
    }
    return endpoints;
} catch (const nlohmann::json::exception& error) {
    return std::unexpected(error.what());
}

std::string to_json(const Results& results) {
    return nlohmann::json{{"dish_results", results}}.dump();
}

} // namespace dish
