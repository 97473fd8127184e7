#include "settings.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>
#include <vector>

#include <cxxopts.hpp>

#include <r2/fs.hpp>
#include <r2/options.hpp>

namespace dish {
namespace {

using Words = std::vector<std::string>;

constexpr std::array ignored_switches = {"textNotifySuccess", "cache"};
constexpr std::array ignored_values = {"telegramBotToken", "telegramChatID", "discordBotToken",
                                       "discordChannelId", "cacheDir",       "cacheTTL"};

cxxopts::Options declare_flags() {
    const auto text = [](const char* fallback = "") {
        return cxxopts::value<std::string>()->default_value(fallback);
    };
    cxxopts::Options flags("dish", "Checks a list of endpoints, and reports the results.");
    flags.add_options(
        "", {
                {"source", "The list: a file or a URL", text()},
                {"config", "A file with one `flag = value` a line", text()},
                {"name", "This instance's name", text("generic-dish")},
                {"timeout", "Seconds for each check", cxxopts::value<unsigned>()->default_value("10")},
                {"verbose", "Show the checks that pass, too"},
                {"hname", "A header for the source and updateURL", text()},
                {"hvalue", "That header's value", text()},
                {"updateURL", "POST the results to this API", text()},
                {"webhookURL", "POST the results to this webhook", text()},
                {"target", "PUT the failure count to this Pushgateway", text()},
                {"machineNotifySuccess", "Report even if every check passes"},
                {"net", "The link: eth or slip", text("eth")},
                {"ip", "A static address", text()},
                {"mask", "Its netmask", text()},
                {"gw", "The gateway", text()},
                {"dns", "The name server", text()},
                {"serialLog", "Copy the output to COM1"},
                {"netDebug", "Show each frame's size"},
                {"h,help", "Show this text"},
            });
    flags.add_option("hidden", {"operand", "", text()});
    for (const char* name : ignored_switches) {
        flags.add_option("hidden", {name, ""});
    }
    for (const char* name : ignored_values) {
        flags.add_option("hidden", {name, "", text()});
    }
    flags.parse_positional("operand");
    flags.positional_help("SOURCE").set_width(79);
    return flags;
}

bool takes_value(const cxxopts::Options& flags, std::string_view word) {
    return std::ranges::any_of(flags.groups(), [&](const std::string& group) {
        return std::ranges::any_of(flags.group_help(group).options,
                                   [&](const cxxopts::HelpOptionDetails& flag) {
                                       return !flag.is_boolean && word == "--" + flag.l.front();
                                   });
    });
}

/// Upstream spells its flags as Go does, with one dash.
Words with_two_dashes(const cxxopts::Options& flags, std::span<char*> arguments) {
    Words words;
    for (const std::string word : arguments) {
        const bool is_value = !words.empty() && takes_value(flags, words.back());
        words.push_back(!is_value && word.size() > 2 && word[0] == '-' && word[1] != '-' ? "-" + word : word);
    }
    return words;
}

cxxopts::ParseResult parse(cxxopts::Options& flags, const Words& words) {
    std::vector<const char*> pointers{"dish"};
    for (const std::string& word : words) {
        pointers.push_back(word.c_str());
    }
    cxxopts::ParseResult result = flags.parse(static_cast<int>(pointers.size()), pointers.data());
    if (!result.unmatched().empty()) {
        throw std::runtime_error("more than one source: " + result.unmatched().front());
    }
    return result;
}

Words read_config(cxxopts::Options& flags, const std::string& path) {
    const auto text = r2::fs::read_text(path);
    const auto words = text ? r2::parse_options(*text) : std::unexpected(text.error().message());
    if (!words) {
        throw std::runtime_error(path + ": " + words.error());
    }
    // Each line is tried alone, so that a fault is reported with its place.
    std::istringstream lines(*text);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        try {
            parse(flags, r2::parse_options(line).value_or(Words()));
        } catch (const std::exception& error) {
            throw std::runtime_error(path + ": line " + std::to_string(number) + ": " + error.what());
        }
    }
    return *words;
}

r2::net::StackOptions network_of(const cxxopts::ParseResult& given) {
    const auto address = [&](const std::string& flag) {
        const auto& text = given[flag].as<std::string>();
        const auto parsed = text.empty() ? r2::net::Ipv4Address() : r2::net::Ipv4Address::parse(text);
        return parsed ? *parsed
                      : throw std::runtime_error("-" + flag + ": '" + text + "' is no IPv4 address");
    };
    const auto& link = given["net"].as<std::string>();
    if (link != "eth" && link != "slip") {
        throw std::runtime_error("-net is eth or slip");
    }
    if (link == "slip" && given["serialLog"].as<bool>()) {
        throw std::runtime_error("-serialLog and -net slip both need COM1");
    }
    return {.link = link == "eth" ? r2::net::LinkType::ethernet : r2::net::LinkType::slip,
            .address = address("ip"),
            .netmask = address("mask"),
            .gateway = address("gw"),
            .name_server = address("dns")};
}

Settings settings_of(const cxxopts::ParseResult& given) {
    const auto text = [&](const char* flag) { return given[flag].as<std::string>(); };
    Settings settings;
    settings.source = text("operand").empty() ? text("source") : text("operand");
    settings.name = text("name");
    settings.timeout = std::chrono::seconds(given["timeout"].as<unsigned>());
    if (settings.timeout.count() == 0) {
        throw std::runtime_error("-timeout must be at least 1");
    }
    settings.verbose = given["verbose"].as<bool>();
    if (!text("hname").empty()) {
        settings.api_headers.add(text("hname"), text("hvalue"));
    }
    settings.update_url = text("updateURL");
    settings.webhook_url = text("webhookURL");
    settings.pushgateway_url = text("target");
    settings.report_success = given["machineNotifySuccess"].as<bool>();
    settings.network = network_of(given);
    settings.log_to_serial = given["serialLog"].as<bool>();
    settings.trace_frames = given["netDebug"].as<bool>();
    settings.asked_for_help = given["help"].as<bool>();
    for (const cxxopts::KeyValue& flag : given.arguments()) {
        if (std::ranges::count(ignored_switches, flag.key()) +
                std::ranges::count(ignored_values, flag.key()) !=
            0) {
            settings.ignored += " -" + flag.key();
        }
    }
    return settings;
}

} // namespace

Outcome<Settings> read_settings(std::span<char*> arguments) try {
    cxxopts::Options flags = declare_flags();
    Words words = with_two_dashes(flags, arguments.subspan(arguments.empty() ? 0 : 1));
    if (const auto path = parse(flags, words)["config"].as<std::string>(); !path.empty()) {
        const Words saved = read_config(flags, path);
        words.insert(words.begin(), saved.begin(), saved.end()); // The last of a flag's values counts.
    }
    Settings settings = settings_of(parse(flags, words));
    settings.help = flags.help({""});
    return settings;
} catch (const std::exception& error) {
    return std::unexpected(error.what());
}

} // namespace dish
