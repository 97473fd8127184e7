// A file tool: lists, shows, writes, copies, moves and removes files, and reports on the disks.

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include <r2/fs.hpp>
#include <r2/print.hpp>

namespace {

namespace fs = r2::fs;
using Words = std::span<char* const>;

r2::Result<> list(Words words) {
    const auto listing = fs::list_partial(words.empty() ? "." : words[0]);
    if (!listing) {
        return r2::fail(listing.error());
    }
    for (const fs::Entry& entry : listing->entries) {
        if (entry.is_directory) {
            r2::println("{:>10}  {}/", "", entry.name);
        } else {
            r2::println("{:>10}  {}", entry.size, entry.name);
        }
    }
    return listing->is_complete ? r2::Result<>() : r2::fail(fs::Error::directory_too_large);
}

r2::Result<> show(Words words) {
    auto file = fs::File::open(words[0]);
    if (!file) {
        return r2::fail(file.error());
    }
    std::array<char, 4096> buffer{};
    while (true) {
        const auto count = file->read(std::as_writable_bytes(std::span(buffer)));
        if (!count) {
            return r2::fail(count.error());
        }
        if (*count == 0) {
            return {};
        }
        r2::console::write({buffer.data(), *count});
    }
}

std::string line_of(Words words) {
    std::string line;
    for (const char* word : words) {
        line.append(word).append(" ");
    }
    line.back() = '\n';
    return line;
}

r2::Result<> resize(Words words) {
    const std::string_view text = words[1];
    std::uint64_t size = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
    if (error != std::errc() || end != text.end()) {
        return r2::fail(std::errc::invalid_argument);
    }
    auto file = fs::File::open(words[0], fs::mode::update);
    if (!file) {
        return r2::fail(file.error());
    }
    const r2::Result<> resized = file->resize(size);
    return resized ? file->close() : resized;
}

r2::Result<> show_mounts(Words /*words*/) {
    const auto mounts = fs::mounts();
    if (!mounts) {
        return r2::fail(mounts.error());
    }
    for (const fs::Mount& mount : *mounts) {
        r2::print("{:<10}{}", mount.path, mount.is_read_only ? "read-only" : "writable");
        if (const auto space = fs::space(mount.path)) {
            r2::print(", {} of {} bytes free", space->free, space->total);
        }
        r2::println();
    }
    return {};
}

r2::Result<> check(Words /*words*/) {
    const auto report = fs::check_floppy();
    if (!report) {
        return r2::fail(report.error());
    }
    r2::println("{} errors, {} cross-linked clusters", report->errors, report->cross_linked_clusters);
    return report->errors + report->cross_linked_clusters == 0 ? r2::Result<>()
                                                               : r2::fail(std::errc::io_error);
}

struct Command {
    std::string_view name;
    std::string_view operands;
    std::size_t least;
    std::size_t most;
    r2::Result<> (*run)(Words);
};

constexpr auto commands = std::to_array<Command>({
    {"ls", "[DIRECTORY]", 0, 1, list},
    {"cat", "FILE", 1, 1, show},
    {"write", "FILE WORD...", 2, 6, [](Words w) { return fs::write_file(w[0], line_of(w.subspan(1))); }},
    {"append", "FILE WORD...", 2, 6, [](Words w) { return fs::append_file(w[0], line_of(w.subspan(1))); }},
    {"resize", "FILE BYTES", 2, 2, resize},
    {"cp", "FROM TO", 2, 2, [](Words w) { return fs::copy_file(w[0], w[1]); }},
    {"mv", "FROM TO", 2, 2, [](Words w) { return fs::rename(w[0], w[1]); }},
    {"rm", "PATH", 1, 1, [](Words w) { return fs::remove(w[0]); }},
    {"mkdir", "DIRECTORY", 1, 1, [](Words w) { return fs::create_directory(w[0]); }},
    {"mounts", "", 0, 0, show_mounts},
    {"fsck", "", 0, 0, check},
});

} // namespace

int main(int argc, char** argv) {
    const std::string_view name = argc > 1 ? argv[1] : "";
    const Words operands(argv + std::min(argc, 2), argv + argc);

    const auto* command = std::ranges::find(commands, name, &Command::name);
    if (command == commands.end() || operands.size() < command->least || operands.size() > command->most) {
        r2::println("usage:");
        for (const Command& each : commands) {
            r2::println("  files {} {}", each.name, each.operands);
        }
        return name == "--help" ? 0 : 2;
    }
    if (const r2::Result<> done = command->run(operands); !done) {
        r2::println("files {}: {}", name, done.error());
        return 1;
    }
}
