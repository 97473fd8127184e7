#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <r2/abi/call_table.hpp>

#include "sim/abi.hpp"

namespace r2run::sim {

/// Makes calls fail on purpose, with any error that the spec declares for them.
class Injector {
public:
    /// Each rule is CALL=ERROR for every such call, or CALL=ERROR@N for the Nth alone.
    /// Throws std::runtime_error, with the choices, for a rule that could never apply.
    Injector(std::span<const std::string> rules, int level);

    /// Counts the call, and gives the raw result that is to replace it, if any.
    [[nodiscard]] std::optional<Word> intercept(const abi::CallInfo& call);

    /// Warns of each rule whose call was not made often enough, lest a test pass without its error.
    void report_unused() const;

private:
    struct Rule {
        std::string text;
        abi::Call call;
        Error error;
        std::optional<std::uint64_t> only;
        std::uint64_t seen = 0;
    };

    std::vector<Rule> rules_;
};

} // namespace r2run::sim
