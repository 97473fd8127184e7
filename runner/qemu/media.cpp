#include "qemu/media.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <r2/detail/harness_protocol.hpp>

#include "qemu/floppy_image.hpp"
#include "text.hpp"

namespace r2run::qemu {
namespace {

constexpr std::string_view harness_section = ".r2.harness";
constexpr const char* script_file = "INIT.RC";

Bytes instrumented(const ElfImage& image) {
    Bytes program = image.stripped();
    if (const auto record = image.section(harness_section)) {
        const std::size_t flag = record->file_offset + offsetof(r2::detail::HarnessRecord, use_ports);
        if (flag >= program.size()) {
            refuse("the program's {} section is damaged", harness_section);
        }
        program[flag] = std::byte{1};
    }
    if (program.size() >= floppy_capacity) {
        refuse("the program's {} bytes do not fit on the floppy that the kernel loads it from",
               program.size());
    }
    return program;
}

Bytes boot_script(const Options& options) {
    constexpr std::string_view end_clock = "kill 2\n";
    constexpr std::string_view end_shell = "kill 3\n";
    std::string script;
    if (options.solo) {
        script += end_clock;
    }
    // The shell would also get every key, and run each line as a command.
    if (options.solo || options.input || options.window) {
        script += end_shell;
    }
    script += fmt::format("fg {}\n", options.command_line);
    return {bytes_of(script).begin(), bytes_of(script).end()};
}

std::string program_file(const Options& options) {
    return upper_case(options.name) + ".ELF";
}

} // namespace

bool has_harness(const ElfImage& image) {
    return image.section(harness_section).has_value();
}

FileTree boot_files(const Options& options, const ElfImage& image) {
    return {{script_file, boot_script(options)}, {program_file(options), instrumented(image)}};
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
    const bool has_own_script = !files.emplace(script_file, boot_script(options)).second;
    if (has_own_script && (options.solo || options.command_line != options.name)) {
        refuse("the --floppy folder has its own {}, so arguments and --solo would have no effect",
               script_file);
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
