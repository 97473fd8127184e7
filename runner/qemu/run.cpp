#include "qemu/run.hpp"

#include <fcntl.h>

#include "net/host_network.hpp"
#include "net/serial.hpp"
#include "qemu/floppy_image.hpp"
#include "qemu/media.hpp"
#include "qemu/session.hpp"
#include "text.hpp"

namespace r2run::qemu {
namespace {

/// The two floppies of a run. The kernel loads the program from the first, and the harness then has it
/// exchanged, so that the program finds the user's files and no others, as in the simulator. A program
/// without a harness has to share one floppy with them.
class Floppies {
public:
    Floppies(const Options& options, const ElfImage& image)
        : exchanged_(image.harness().has_value()), boot_files_(boot_files(options, image)) {
        if (options.floppy) {
            user_files_ = folder_.emplace(*options.floppy, floppy_capacity).files();
        }
        user_image_ = make_floppy(user_files_);
    }

    [[nodiscard]] Bytes boot_image() const {
        FileTree files = boot_files_;
        if (!exchanged_) {
            files.insert(user_files_.begin(), user_files_.end());
        }
        return make_floppy(files);
    }

    [[nodiscard]] const Bytes* replacement() const { return exchanged_ ? &user_image_ : nullptr; }

    void copy_back(const Bytes& image, bool has_exited) {
        if (!folder_) {
            return;
        }
        FileTree after = read_floppy(image, user_files_);
        if (!exchanged_) {
            for (const auto& [key, contents] : boot_files_) {
                disregard(key, after);
            }
            disregard("DEBUG.TXT", after); // The kernel's own log.
        }
        folder_->write_back(after, has_exited ? HostFolder::Run::finished : HostFolder::Run::cut_short);
    }

private:
    void disregard(const std::string& key, FileTree& after) const {
        after.erase(key);
        if (const auto own = user_files_.find(key); own != user_files_.end()) {
            after.insert(*own);
        }
    }

    bool exchanged_;
    FileTree boot_files_;
    std::optional<HostFolder> folder_;
    FileTree user_files_;
    Bytes user_image_;
};

} // namespace

int run(const Options& options, const ElfImage& image, InputScript& script) {
    if (!image.harness() && !options.timeout && !options.window && !options.gdb) {
        refuse(
            "{} was not linked with this SDK's runtime, so on the real kernel it cannot report its output or "
            "its end. Give --timeout to see the screen after that long, or --window",
            options.program.native());
    }
    Floppies floppies(options, image);
    Peripherals peripherals;
    peripherals.boot_cd = open_boot_cd(options.kernel.value_or(""));
    peripherals.floppy.overwrite(floppies.boot_image());
    if (options.cd) {
        peripherals.data_cd = make_cd(*options.cd);
    }
    if (options.serial) {
        peripherals.serial = net::open_serial(*options.serial);
    }

    std::optional<net::HostNetwork> network;
    if (options.network) {
        const int cable = network.emplace(*options.network, options.seed).cable();
        peripherals.cable = Fd(checked(::fcntl(cable, F_DUPFD_CLOEXEC, 0), "fcntl"));
    }

    Session session(options, image, script, peripherals, floppies.replacement());
    int exit_code = exit_code::refused;
    try {
        exit_code = session.run();
    } catch (const std::runtime_error& error) {
        report(error.what()); // What the program has written is still worth saving.
    }
    if (session.phase() >= Session::Phase::running) {
        floppies.copy_back(peripherals.floppy.read_from(0), session.phase() == Session::Phase::exited);
    }
    return exit_code;
}

} // namespace r2run::qemu
