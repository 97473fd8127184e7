#pragma once

#include <deque>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "qemu/process.hpp"

namespace r2run::qemu {

/// Starts QEMU and talks to it in the QEMU Machine Protocol.
class Qmp {
public:
    explicit Qmp(std::vector<std::string> command);

    /// Runs a command and returns its result. `attached` is a descriptor to pass along, for `getfd`.
    nlohmann::json execute(std::string_view command, nlohmann::json arguments = nlohmann::json::object(),
                           const Fd* attached = nullptr);

    /// The oldest event not yet taken, waiting until the deadline for one.
    [[nodiscard]] std::optional<nlohmann::json> next_event(Clock::time_point deadline);

private:
    [[noreturn]] void explain_disconnection();
    void send(std::string request, const Fd* attached);
    std::optional<nlohmann::json> receive(Clock::time_point deadline);

    Fd socket_;
    std::unique_ptr<Process> qemu_;
    std::string unparsed_;
    std::deque<nlohmann::json> events_;
};

} // namespace r2run::qemu
