#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "input_script.hpp"
#include "options.hpp"
#include "sim/devices/display.hpp"
#include "sim/devices/input_devices.hpp"
#include "sim/devices/io_ports.hpp"
#include "sim/devices/pcm_stream.hpp"
#include "sim/devices/presenter.hpp"
#include "sim/devices/serial_port.hpp"
#include "sim/fs/file_system.hpp"
#include "sim/machine/address_space.hpp"
#include "sim/machine/caller_memory.hpp"
#include "sim/machine/loader.hpp"
#include "sim/machine/scheduler.hpp"
#include "sim/machine/ticker.hpp"
#include "sim/machine/user_heap.hpp"
#include "sim/net/router.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// The parts of the simulated machine, wired together, and the few events that concern several of them.
struct System {
    /// Boots, and starts the program. The cable is that of the network card, if there is one.
    System(const Options& options, const ElfImage& program, InputScript& input, std::optional<int> cable);

    /// The process that has made the current call.
    [[nodiscard]] Process& caller() const { return *scheduler.current(); }

    /// Catches up with the host's clock. Does nothing within a tick.
    void advance_time();

    /// The next tick at which anything can happen.
    [[nodiscard]] Tick next_event() const;

    /// Each ends the run with this exit code, if the process is the first program.
    void terminate(Process& process, int code);
    void crash(Process& process, int code);

    Profile profile;
    FileSystem files;
    SerialPort serial;
    AddressSpace memory;
    UserHeap heap;
    CallerMemory caller_memory;
    Scheduler scheduler;
    Loader loader;
    Display display;
    Presenter presenter;
    IoPorts ports;
    Keyboard keyboard;
    Mouse mouse;
    PcmStream audio;
    Router network;
    InputScript* script;

    /// The program on r2run's command line. The run lasts as long as it does.
    ShortName first_name;
    std::shared_ptr<const ElfImage> first_image;
    std::uint64_t first_pid;
    std::optional<int> exit_code;
    bool has_exited = false; ///< The run has ended because a program asked for that.

    Ticker ticker; ///< Last, so that the first turn is a whole one.

private:
    void release(const Process& process, int code);
    void press(const KeyEvent& event);
};

} // namespace r2run::sim
