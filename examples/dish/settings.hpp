#pragma once

#include <chrono>
#include <expected>
#include <span>
#include <string>

#include <r2/net/http.hpp>
#include <r2/net/stack.hpp>

namespace dish {

/// A value, or a message for the user.
template <typename T>
using Outcome = std::expected<T, std::string>;

struct Settings {
    std::string source;
    std::string name;
    std::chrono::seconds timeout{};
    bool verbose = false;

    /// For the source and for `update_url`.
    r2::http::Headers api_headers;
    std::string update_url;
    std::string webhook_url;
    std::string pushgateway_url;
    bool report_success = false;

    r2::net::StackOptions network;
    bool log_to_serial = false;
    bool trace_frames = false;

    std::string help;
    bool asked_for_help = false;
    /// Flags that were given and have no effect here.
    std::string ignored;
};

/// From the command line, and from the file that its `-config` names.
Outcome<Settings> read_settings(std::span<char*> arguments);

} // namespace dish
