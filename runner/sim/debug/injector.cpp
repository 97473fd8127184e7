#include "sim/debug/injector.hpp"

#include <algorithm>
#include <limits>
#include <string_view>

#include "posix.hpp"
#include "text.hpp"

namespace r2run::sim {
namespace {

const abi::CallInfo& call_named(std::string_view name, int level) {
    if (name.starts_with("unsafe_")) {
        take_until(name, "_");
    }
    const auto* call = std::ranges::find(abi::call_table, name, &abi::CallInfo::name);
    if (call == abi::call_table.end()) {
        refuse("--inject: there is no call '{}'; --trace shows the names", name);
    }
    if (call->since > level) {
        refuse("--inject: {} needs --abi {}", name, call->since);
    }
    return *call;
}

Error error_named(std::string_view name, const abi::CallInfo& call) {
    std::string choices;
    for (const Error error : call.errors) {
        if (abi::name_of(error) == name) {
            return error;
        }
        choices.append(choices.empty() ? "" : ", ").append(abi::name_of(error));
    }
    refuse("--inject: {} has no error '{}'; it has {}", call.name, name, choices.empty() ? "none" : choices);
}

} // namespace

Injector::Injector(std::span<const std::string> rules, int level) {
    for (const std::string& text : rules) {
        if (!text.contains('=')) {
            refuse("--inject: '{}' is not CALL=ERROR or CALL=ERROR@N", text);
        }
        std::string_view rest = text;
        const abi::CallInfo& call = call_named(trimmed(take_until(rest, "=")), level);
        const Error error = error_named(trimmed(take_until(rest, "@")), call);
        std::optional<std::uint64_t> only;
        if (text.contains('@')) {
            only = parse_number<std::uint64_t>(trimmed(rest), 1, std::numeric_limits<std::uint32_t>::max());
        }
        rules_.push_back({.text = text, .call = call.id, .error = error, .only = only});
    }
}

std::optional<Word> Injector::intercept(const abi::CallInfo& call) {
    std::optional<Word> result;
    for (Rule& rule : rules_) {
        if (rule.call != call.id) {
            continue;
        }
        ++rule.seen;
        if (!result && rule.only.value_or(rule.seen) == rule.seen) {
            result = call.result_for(rule.error);
        }
    }
    return result;
}

void Injector::report_unused() const {
    for (const Rule& rule : rules_) {
        if (rule.seen < rule.only.value_or(1)) {
            report(
                fmt::format("--inject {} had no effect: the call was made {} times", rule.text, rule.seen));
        }
    }
}

} // namespace r2run::sim
