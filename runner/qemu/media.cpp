#include "qemu/media.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <r2/detail/harness_protocol.hpp>

#include "qemu/floppy_image.hpp"
#include "text.hpp"

namespace r2run::qemu {
namespace {

constexpr const char* script_file = "INIT.RC";

Bytes instrumented(const Options& options, const ElfImage& image) {
    using r2::detail::HarnessRecord;
    Bytes program = image.stripped();
    if (const auto record = image.harness()) {
        program.at(record->file_offset + offsetof(HarnessRecord, use_ports)) = std::byte{1};
        program.at(record->file_offset + offsetof(HarnessRecord, has_input)) =
            static_cast<std::byte>(options.passes_input_on());
    }
    if (program.size() >= floppy_capacity) {
        refuse("the program's {} bytes do not fit on the floppy that the kernel loads it from",
               program.size());
    }
    return program;
}

Bytes to_bytes(std::string_view text) {
    return {bytes_of(text).begin(), bytes_of(text).end()};
}

std::string program_file(const Options& options) {
    return upper_case(options.name) + ".ELF";
}

} // namespace

FileTree boot_files(const Options& options, const ElfImage& image) {
    constexpr std::string_view end_clock = "kill 2\n";
    constexpr std::string_view end_shell = "kill 3\n";
    // Loading this much takes many ticks, so the shell has long printed its first prompt. Until then its text
    // would mix with the program's, and ending it would leave kernel locks taken for good.
    constexpr std::size_t slow_to_load = std::size_t{48} * 1024;
    Bytes program = instrumented(options, image);
    program.resize(std::max(program.size(), slow_to_load));

    // With `fg`, the script's own task would end or linger, depending on when the next tick falls.
    std::string script = fmt::format("{}bg {}\n", options.solo ? end_clock : "", options.command_line);

    // The shell would also get every key, and run each line as a command.
    if (options.solo || options.input || options.window) {
        script += end_shell;
    }
    return {{script_file, to_bytes(script)}, {program_file(options), std::move(program)}};
}

Bytes make_bootable_floppy(const Options& options, const ElfImage& image) {
    if (options.name != options.program.stem()) {
        refuse("{}: not an 8.3 name", options.program.native());
    }
    FileTree files;
    if (options.floppy) {
        files = HostFolder(*options.floppy, floppy_capacity, HostFolder::Misfit::refuse).files();
    }
    if (!files.emplace(program_file(options), image.stripped()).second) {
        refuse("the --floppy folder already has a {}", program_file(options));
    }
    const Bytes script = to_bytes(fmt::format("fg {}\n", options.command_line));
    if (!files.emplace(script_file, script).second && options.command_line != options.name) {
        refuse("the --floppy folder has its own {}, so arguments would have no effect", script_file);
    }
    return make_floppy(files);
}

Fd open_boot_cd(const std::filesystem::path& path) {
    constexpr off_t signature_offset = (16 * 2048) + 1;
    Fd image = open_file(path, O_RDONLY);
    std::array<std::byte, 5> signature{};
    if (::pread(image.get(), signature.data(), signature.size(), signature_offset) < 0 ||
        as_text(signature) != "CD001") {
        refuse("{}: not an ISO image", path.native());
    }
    return image;
}

MemoryFile make_cd(const std::filesystem::path& folder) {
    MemoryFile image;
    // Plain ISO 9660 is all that the kernel reads; -d leaves the dot off names without an extension.
    Process({"xorrisofs", "-quiet", "-volid", "R2RUN", "--norock", "-iso-level", "2", "-d", "-o",
             image.path(), std::filesystem::canonical(folder)},
            "xorriso")
        .wait();
    return image;
}

} // namespace r2run::qemu
