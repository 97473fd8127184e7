#include "sim/run.hpp"

#include <exception>
#include <optional>

#include "net/host_network.hpp"
#include "sim/debug/debugger.hpp"
#include "sim/kernel.hpp"

namespace r2run::sim {

int run(const Options& options, const ElfImage& program, InputScript& script) {
    Injector injector(options.injections, options.abi);
    std::optional<Debugger> debugger;
    if (options.gdb) {
        debugger.emplace(options.program);
    }
    std::optional<net::HostNetwork> network;
    if (options.network) {
        network.emplace(*options.network, options.seed);
    }

    System system(options, program, script, network ? std::optional(network->cable()) : std::nullopt);
    Kernel kernel(options, system, injector);
    if (debugger) {
        debugger->attach();
    }
    try {
        run_natively(kernel, system.ticker);
    } catch (const std::exception& error) {
        report(error.what()); // What the program has written is still worth saving.
        system.exit_code = exit_code::refused;
    }

    system.files.table().write_back();
    if (options.screenshot) {
        save_png(system.display.final_screen(), *options.screenshot);
    }
    injector.report_unused();
    return system.exit_code.value_or(exit_code::refused);
}

} // namespace r2run::sim
