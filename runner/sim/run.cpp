#include "sim/run.hpp"

#include <exception>
#include <optional>

#include "net/host_network.hpp"
#include "sim/kernel.hpp"

namespace r2run::sim {

int run(const Options& options, const ElfImage& program, InputScript& script) {
    Injector injector(options.injections, options.abi);
    std::optional<net::HostNetwork> network;
    if (options.network) {
        network.emplace(*options.network, options.seed);
    }

    System system(options, program, script, network ? std::optional(network->cable()) : std::nullopt);
    std::optional<GdbStub> debugger;
    if (options.gdb) {
        debugger.emplace(options.program, system.memory);
    }
    Kernel kernel(options, system, injector, debugger ? &*debugger : nullptr);
    try {
        run_natively(kernel, system.ticker);
    } catch (const std::exception& error) {
        report(error.what()); // What the program has written is still worth saving.
    }

    const int code = system.exit_code.value_or(exit_code::refused);
    if (debugger) {
        debugger->report_exit(code);
    }
    using enum HostFolder::Run;
    const bool is_saved = system.files.table().write_back(system.has_exited ? finished : cut_short);
    if (options.screenshot) {
        save_png(system.display.final_screen(), *options.screenshot);
    }
    injector.report_unused();
    return is_saved ? code : exit_code::refused;
}

} // namespace r2run::sim
