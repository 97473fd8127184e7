#include <fmt/core.h>

#include <csignal>
#include <exception>

#include "elf_image.hpp"
#include "input_script.hpp"
#include "options.hpp"
#include "qemu/media.hpp"
#include "qemu/run.hpp"
#include "sim/run.hpp"
#include "standard_streams.hpp"
#include "stop_signals.hpp"

namespace r2run {
namespace {

int run(const Options& options) {
    if (options.help) {
        fmt::print("{}", usage());
        return 0;
    }
    if (options.version) {
        fmt::print("r2run {}\n", R2_VERSION);
        return 0;
    }
    const ElfImage image = ElfImage::load(options.program);
    if (options.save_floppy) {
        replace_file(*options.save_floppy, qemu::make_bootable_floppy(options, image));
        return 0;
    }
    InputScript script = options.input ? InputScript::load(*options.input) : InputScript();
    const int code = options.kernel ? qemu::run(options, image, script) : sim::run(options, image, script);
    if (const auto missed = script.missed_step(); missed && stop_signal() == 0) {
        report(fmt::format("the input script did not get past: {}", *missed));
    }
    return code;
}

} // namespace
} // namespace r2run

int main(int argc, char** argv) {
    // A closed pipe becomes an error, so that files are still saved and QEMU is still stopped.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    const r2run::StopSignals signals;
    try {
        r2run::reserve_standard_streams();
        return r2run::run(r2run::parse_options(std::vector<std::string>(argv + 1, argv + argc)));
    } catch (const std::exception& error) {
        r2run::report(error.what());
        return r2run::exit_code::refused;
    }
}
