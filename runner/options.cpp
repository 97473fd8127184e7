#include "options.hpp"

#include <getopt.h>

#include <array>
#include <functional>
#include <limits>

#include "host_folder.hpp"
#include "text.hpp"

namespace r2run {
namespace {

namespace fs = std::filesystem;
using Value = std::string_view;

// The kernel drops what is past these limits without a word.
constexpr std::size_t max_arguments = 7;
constexpr std::size_t max_command_line = 128;

/// What else must hold for an option to have an effect. It is also the option's heading in --help.
enum class Scope : std::uint8_t { anywhere, running, network, simulator, real_kernel };

struct Option {
    Scope scope;
    const char* name;
    std::string_view value_name;
    std::string_view help;
    void (*apply)(Options&, Value);
};

fs::path existing_folder(Value text) {
    if (!fs::is_directory(text)) {
        refuse("'{}' is not a folder", text);
    }
    return text;
}

fs::path output_file(Value text) {
    if (text.empty() || fs::is_directory(text) || !fs::is_directory(fs::absolute(text).parent_path())) {
        refuse("'{}' is not a file in an existing folder", text);
    }
    return text;
}

std::uint16_t port(Value text) {
    return parse_number<std::uint16_t>(text, 1, std::numeric_limits<std::uint16_t>::max());
}

double probability(Value percent) {
    if (percent.ends_with('%')) {
        percent.remove_suffix(1);
    }
    return parse_number(percent, 0.0, 100.0) / 100;
}

net::Settings& network(Options& options) {
    return options.network ? *options.network : options.network.emplace();
}

void set_network(Options& options, Value text) {
    constexpr Value tap_prefix = "tap:";
    if (text == "user") {
        network(options).tap.reset();
    } else if (text.starts_with(tap_prefix) && text != tap_prefix) {
        network(options).tap = text.substr(tap_prefix.size());
    } else {
        refuse("'{}' is neither 'user' nor 'tap:NAME'", text);
    }
}

void add_forward(Options& options, Value text) {
    const bool udp = text.starts_with("udp:");
    if (udp || text.starts_with("tcp:")) {
        take_until(text, ":");
    }
    if (!text.contains(':')) {
        refuse("give two ports, as in 8080:80");
    }
    const std::uint16_t host_port = port(take_until(text, ":"));
    network(options).forwards.push_back({.udp = udp, .host_port = host_port, .guest_port = port(text)});
}

void set_delay(Options& options, Value text) {
    const std::chrono::duration<double, std::milli> delay(parse_number(text, 0.0, 10'000.0));
    network(options).impairment.delay = std::chrono::round<std::chrono::microseconds>(delay);
}

void set_timeout(Options& options, Value text) {
    const std::chrono::duration<double> limit(parse_number(text, 0.001, 1e7));
    options.timeout = std::chrono::round<std::chrono::milliseconds>(limit);
}

void set_seed(Options& options, Value text) {
    options.seed = parse_number<std::uint64_t>(text, 0, std::numeric_limits<std::uint64_t>::max());
}

constexpr auto all_options = std::to_array<Option>({
    {Scope::anywhere, "floppy", "DIR", "the folder that is /mnt/fat (default: empty and temporary)",
     [](Options& o, Value v) { o.floppy = existing_folder(v); }},
    {Scope::anywhere, "save-floppy", "FILE.img", "instead of running, write a floppy that starts the program",
     [](Options& o, Value v) { o.save_floppy = output_file(v); }},
    {Scope::anywhere, "help", "", "show this text", [](Options& o, Value) { o.help = true; }},
    {Scope::anywhere, "version", "", "show the version", [](Options& o, Value) { o.version = true; }},

    {Scope::running, "kernel", "ISO", "boot the real kernel in QEMU instead of simulating one",
     [](Options& o, Value v) { o.kernel = v; }},
    {Scope::running, "cd", "DIR", "the folder that is /mnt/iso",
     [](Options& o, Value v) { o.cd = existing_folder(v); }},
    {Scope::running, "graphics", "", "boot with a 1024x768 framebuffer instead of the text screen",
     [](Options& o, Value) { o.graphics = true; }},
    {Scope::running, "solo", "", "end the kernel's clock and shell tasks first",
     [](Options& o, Value) { o.solo = true; }},
    {Scope::running, "input", "FILE", "play a script of keys and mouse movements",
     [](Options& o, Value v) { o.input = v; }},
    {Scope::running, "screenshot", "FILE.png", "save the program's last picture",
     [](Options& o, Value v) { o.screenshot = output_file(v); }},
    {Scope::running, "serial", "PEER", "connect COM1 to tcp:PORT on loopback, a Unix socket or a terminal",
     [](Options& o, Value v) { o.serial = v; }},
    {Scope::running, "net", "user|tap:NAME", "add an Ethernet card", set_network},
    {Scope::running, "timeout", "SECONDS", "stop the program after this long", set_timeout},
    {Scope::running, "seed", "N", "seed for everything random (default: 1)", set_seed},
    {Scope::running, "gdb", "", "debug the program with gdb", [](Options& o, Value) { o.gdb = true; }},

    {Scope::network, "forward", "[udp:]HOST:GUEST", "lead a port of 127.0.0.1 to a port of the guest",
     add_forward},
    {Scope::network, "net-delay", "MS", "delay frames, in each direction", set_delay},
    {Scope::network, "net-loss", "PERCENT", "lose frames, in each direction",
     [](Options& o, Value v) { network(o).impairment.loss = probability(v); }},
    {Scope::network, "net-reorder", "PERCENT", "hold frames back, so that later ones overtake them",
     [](Options& o, Value v) { network(o).impairment.reorder = probability(v); }},
    {Scope::network, "pcap", "FILE", "record the frames at the guest's card",
     [](Options& o, Value v) { network(o).pcap = output_file(v); }},

    {Scope::simulator, "abi", "1|2|3", "the ABI level (default: 3)",
     [](Options& o, Value v) { o.abi = parse_number(v, 1, 3); }},
    {Scope::simulator, "trace", "", "print each system call", [](Options& o, Value) { o.trace = true; }},
    {Scope::simulator, "inject", "CALL=ERROR[@N]", "make a call fail",
     [](Options& o, Value v) { o.injections.emplace_back(v); }},
    {Scope::simulator, "archive", "DIR", "the folder that is the boot archive",
     [](Options& o, Value v) { o.archive = existing_folder(v); }},
    {Scope::simulator, "ramdisk", "DIR", "the folder that is /mnt/tmp",
     [](Options& o, Value v) { o.ramdisk = existing_folder(v); }},

    {Scope::real_kernel, "window", "", "show the screen in a window",
     [](Options& o, Value) { o.window = true; }},
    {Scope::real_kernel, "gdb-port", "PORT", "like --gdb, with QEMU's stub on this port instead of 1234",
     [](Options& o, Value v) {
         o.gdb = true;
         o.gdb_port = port(v);
     }},
    {Scope::real_kernel, "cpu", "MODEL", "QEMU's CPU model, such as qemu64,+rdrand",
     [](Options& o, Value v) { o.cpu = v; }},
});

/// Applies the options at the front of `words`, leaves the rest there, and returns those that were given.
std::vector<const Option*> apply_options(std::span<const std::string>& words, Options& options) {
    std::vector<option> table;
    table.reserve(all_options.size() + 1);
    for (const Option& entry : all_options) {
        // Distinct values make getopt refuse an ambiguous abbreviation.
        const int value = std::numeric_limits<unsigned char>::max() + static_cast<int>(table.size());
        table.push_back(
            {entry.name, entry.value_name.empty() ? no_argument : required_argument, nullptr, value});
    }
    table.emplace_back();

    std::vector<std::string> storage{"r2run"};
    storage.insert(storage.end(), words.begin(), words.end());
    std::vector<char*> argv(storage.size());
    std::ranges::transform(storage, argv.begin(), [](std::string& word) { return word.data(); });

    std::vector<const Option*> given;
    optind = 0;
    for (;;) {
        const auto position = static_cast<std::size_t>(std::max(optind, 1));
        int index = 0;
        const int found = getopt_long(static_cast<int>(argv.size()), argv.data(), "+:", table.data(), &index);
        if (found == -1) {
            words = words.subspan(static_cast<std::size_t>(optind) - 1);
            return given;
        }
        if (found == ':') {
            refuse("{} needs a value", storage[position]);
        }
        if (found == '?') {
            refuse("unknown option '{}'; see r2run --help", storage[position]);
        }
        const Option& entry = all_options.at(static_cast<std::size_t>(index));
        try {
            entry.apply(options, optarg != nullptr ? optarg : "");
        } catch (const std::runtime_error& error) {
            refuse("--{}: {}", entry.name, error.what());
        }
        given.push_back(&entry);
    }
}

void refuse_idle_options(std::span<const Option* const> given, const Options& options) {
    const bool has_card = std::ranges::any_of(given, [](const Option* o) { return o->apply == set_network; });
    for (const Option* entry : given) {
        if (entry->scope != Scope::anywhere && options.save_floppy) {
            refuse("--{} has no effect with --save-floppy", entry->name);
        }
        if (entry->scope == Scope::network && !has_card) {
            refuse("--{} needs --net", entry->name);
        }
        if (entry->scope == Scope::simulator && options.kernel) {
            refuse("--{} works only in the simulator, not with --kernel", entry->name);
        }
        if (entry->scope == Scope::real_kernel && !options.kernel) {
            refuse("--{} needs --kernel", entry->name);
        }
    }
    if (options.network && options.network->tap && !options.network->forwards.empty()) {
        refuse("--forward needs --net user; over a TAP the guest has an address of its own");
    }
}

std::string program_name(const fs::path& program) {
    std::string name = program.stem().string().substr(0, max_base_length);
    std::ranges::replace_if(name, std::not_fn(is_short_name_character), '_');
    return name;
}

std::string join_command_line(std::string line, std::span<const std::string> arguments) {
    if (arguments.size() > max_arguments) {
        refuse("r2 passes a program at most {} arguments, not {}", max_arguments, arguments.size());
    }
    for (const std::string& argument : arguments) {
        if (argument.empty() || std::ranges::any_of(argument, [](unsigned char c) { return c <= ' '; })) {
            refuse("r2 has no quoting, so an argument cannot be empty or hold a space or a control "
                   "character: '{}'",
                   argument);
        }
        line += ' ' + argument;
    }
    if (line.size() > max_command_line) {
        refuse("r2 takes a command line of at most {} bytes, not {}", max_command_line, line.size());
    }
    return line;
}

} // namespace

Options parse_options(std::span<const std::string> words) {
    Options options;
    const auto given = apply_options(words, options);
    if (options.help || options.version) {
        return options;
    }
    refuse_idle_options(given, options);
    if (words.empty()) {
        refuse("no program given; see r2run --help");
    }
    options.program = words.front();
    options.name = program_name(options.program);
    options.command_line = join_command_line(options.name, words.subspan(1));
    return options;
}

std::string usage() {
    constexpr auto headings = std::to_array<std::pair<Scope, std::string_view>>({
        {Scope::anywhere, "Options"},
        {Scope::running, "When running"},
        {Scope::network, "With --net"},
        {Scope::simulator, "In the simulator"},
        {Scope::real_kernel, "With --kernel"},
    });
    std::string text = "Usage: r2run [options] PROGRAM.elf [arguments]\n"
                       "Runs a rou2exOS program. Its output and exit code become r2run's own.\n";
    for (const auto& [scope, heading] : headings) {
        text += fmt::format("\n{}:\n", heading);
        for (const Option& entry : all_options) {
            if (entry.scope == scope) {
                text += fmt::format("  --{:<26}{}\n", fmt::format("{} {}", entry.name, entry.value_name),
                                    entry.help);
            }
        }
    }
    return text + fmt::format("\nExit codes: {} time-out, {} refusal, above {} a crash or a signal.\n",
                              exit_code::timed_out, exit_code::refused, exit_code::signal_base);
}

} // namespace r2run
