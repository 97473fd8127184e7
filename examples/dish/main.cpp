// Checks a list of endpoints, all at once, and reports the results. Its flags, list and exit codes are those
// of upstream's dish; docs/http.md has them.

#include <optional>
#include <vector>

#include <r2/abi.hpp>
#include <r2/fs.hpp>
#include <r2/io.hpp>
#include <r2/net/tls.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

#include "endpoint.hpp"

namespace dish {
namespace {

enum ExitCode : unsigned char { all_passed, no_source, bad_flags, could_not_run, a_check_failed };

/// Bounds the memory in use: a TLS session takes about 50 KiB.
constexpr std::size_t max_concurrent_checks = 16;

/// Level 1 loses frames that arrive together, and the peers would then repeat them together until a healthy
/// endpoint timed out. So there, work that is under way gets a head start.
r2::task<> stagger(r2::TaskGroup& tasks) {
    if (r2::abi::level() == 1) {
        co_await r2::with_timeout(std::chrono::milliseconds(600), tasks.join());
    }
}

class Run {
public:
    // No redirects: one would turn a report into a GET, and lose it.
    explicit Run(Settings settings)
        : settings_(std::move(settings)), client_({.timeout = settings_.timeout, .max_redirects = 0}) {}

    r2::task<ExitCode> execute() {
        if (settings_.log_to_serial) {
            auto serial = r2::io::SerialPort::open();
            if (!serial) {
                co_return give_up("COM1", serial.error().message());
            }
            serial_ = std::move(*serial);
        }
        if (!settings_.ignored.empty()) {
            say("dish: not supported, and ignored:" + settings_.ignored);
        }
        const auto stack = co_await r2::net::Stack::open(settings_.network);
        if (!stack) {
            co_return give_up("the network", stack.error().message());
        }
        const Outcome<std::string> text = co_await read_source();
        const auto endpoints = text ? parse_endpoints(*text) : std::unexpected(text.error());
        if (!endpoints) {
            co_return give_up("the source", endpoints.error());
        }

        r2::Semaphore turns(max_concurrent_checks);
        r2::TaskGroup tasks;
        for (const Endpoint& endpoint : *endpoints) {
            tasks.spawn(record_check(endpoint, co_await turns.acquire()));
            co_await stagger(tasks);
        }
        co_await tasks.join();
        say(std::to_string(endpoints->size() - failures_) + " passed, " + std::to_string(failures_) +
            " failed");

        if (failures_ != 0 || settings_.report_success) {
            for (auto& [flag, request] : reports()) {
                tasks.spawn(report(flag, std::move(request)));
                co_await stagger(tasks);
            }
            co_await tasks.join();
        }
        co_return failures_ != 0 ? a_check_failed : report_failed_ ? could_not_run : all_passed;
    }

private:
    void say(const std::string& line) {
        r2::console::write_line(line);
        if (serial_ && !serial_->write(line + "\r\n")) {
            r2::console::write_line("dish: COM1 refused that line");
        }
    }

    ExitCode give_up(const std::string& subject, const std::string& reason) {
        say("dish: " + subject + ": " + reason);
        return could_not_run;
    }

    /// Gives the body of a 2xx response.
    r2::task<Outcome<std::string>> call(r2::http::Request request) {
        auto response = co_await r2::with_timeout(settings_.timeout, client_.send(std::move(request)));
        if (!response) {
            co_return std::unexpected(response.error().message());
        }
        if (!response->ok()) {
            co_return std::unexpected("status " + std::to_string(response->status));
        }
        co_return std::move(response->body);
    }

    r2::task<Outcome<std::string>> read_source() {
        if (settings_.source.contains("://")) {
            r2::http::Request request("GET", settings_.source);
            request.headers = settings_.api_headers;
            co_return co_await call(std::move(request));
        }
        auto text = r2::fs::read_text(settings_.source);
        co_return text ? Outcome<std::string>(std::move(*text)) : std::unexpected(text.error().message());
    }

    r2::task<> record_check(const Endpoint& endpoint, [[maybe_unused]] r2::Semaphore::Permit turn) {
        const Outcome<std::string> verdict = co_await check(endpoint, settings_.timeout);
        results_.try_emplace(endpoint.id, true).first->second &=
            verdict.has_value(); // An id may occur twice.
        const std::string label =
            endpoint.name.empty() ? endpoint.id : endpoint.id + " (" + endpoint.name + ")";
        if (!verdict) {
            ++failures_;
            say("FAIL " + label + ": " + verdict.error());
        } else if (settings_.verbose) {
            say("ok   " + label + ": " + *verdict);
        }
    }

    /// Each with the flag that asked for it.
    [[nodiscard]] std::vector<std::pair<const char*, r2::http::Request>> reports() const {
        std::vector<std::pair<const char*, r2::http::Request>> all;
        const auto post_results = [&](const char* flag, const std::string& url, r2::http::Headers headers) {
            r2::http::Request request("POST", url, to_json(results_));
            request.headers = std::move(headers);
            request.headers.add("Content-Type", "application/json");
            all.emplace_back(flag, std::move(request));
        };
        if (!settings_.update_url.empty()) {
            post_results("updateURL", settings_.update_url, settings_.api_headers);
        }
        if (!settings_.webhook_url.empty()) {
            post_results("webhookURL", settings_.webhook_url, {});
        }
        if (std::string url = settings_.pushgateway_url; !url.empty()) {
            url.erase(url.find_last_not_of('/') + 1);
            url += "/metrics/job/dish_results/instance/" + r2::http::percent_encode(settings_.name);
            const std::string metric = "# TYPE dish_failed_count gauge\ndish_failed_count ";
            r2::http::Request request("PUT", url, metric + std::to_string(failures_) + "\n");
            request.headers.add("Content-Type", "text/plain; version=0.0.4");
            all.emplace_back("target", std::move(request));
        }
        return all;
    }

    r2::task<> report(const char* flag, r2::http::Request request) {
        if (const Outcome<std::string> sent = co_await call(std::move(request)); !sent) {
            report_failed_ = true;
            say(std::string("dish: the report to -") + flag + " failed: " + sent.error());
        }
    }

    Settings settings_;
    r2::http::Client client_;
    std::optional<r2::io::SerialPort> serial_;
    Results results_;
    std::size_t failures_ = 0;
    bool report_failed_ = false;
};

void trace_frame(r2::net::Direction direction, std::span<const std::byte> frame) {
    r2::println("{} {} bytes", direction == r2::net::Direction::sent ? "sent" : "received", frame.size());
}

} // namespace
} // namespace dish

int main(int argc, char** argv) {
    auto settings = dish::read_settings({argv, static_cast<std::size_t>(argc)});
    if (!settings) {
        r2::println("dish: {}", settings.error());
        return dish::bad_flags;
    }
    if (settings->asked_for_help || settings->source.empty()) {
        r2::print("{}", settings->help);
        return settings->asked_for_help ? 0 : dish::no_source;
    }
    if (settings->trace_frames) {
        settings->network.trace = dish::trace_frame;
    }
    dish::Run run(std::move(*settings));
    return r2::run(run.execute());
}
