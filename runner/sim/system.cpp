#include "sim/system.hpp"

#include <algorithm>

#include "sim/harness.hpp"

namespace r2run::sim {

System::System(const Options& options, const ElfImage& program, InputScript& input, std::optional<int> cable)
    : profile{.level = options.abi},
      files(profile, options),
      serial(options.serial),
      heap(memory, profile.heap_grows),
      caller_memory(profile, memory, heap),
      scheduler(profile, options.solo),
      loader(profile, memory, heap, scheduler),
      display(profile, options.graphics, memory.vram()),
      presenter(display.framebuffer()),
      ports(display.dac(), cable.has_value()),
      network(profile, scheduler, cable),
      script(&input),
      first_name(ShortName::from(options.name + ".elf")),
      first_image(std::make_shared<ElfImage>(program)),
      first_pid(loader.start(first_image, first_name, options.command_line)->pid),
      ticker(profile.tick) {
    scheduler.remove(Scheduler::boot_script_slot);
    scheduler.switch_to(scheduler.with_pid(first_pid)->slot);
    memory.activate(caller().view);
    if (options.passes_input_on()) {
        harness::offer_input(caller(), memory);
    }
}

void System::advance_time() {
    const Tick ticks = ticker.advance();
    if (ticks == 0) {
        return;
    }
    audio.play(ticker.period() * ticks);
    serial.flush();
    while (const auto event = script->next(ticker.start_of(ticker.now()))) {
        if (const auto* key = std::get_if<KeyEvent>(&*event)) {
            press(*key);
        } else if (const auto* movement = std::get_if<MouseEvent>(&*event)) {
            mouse.push(packet_of(*movement));
        } else {
            save_png(display.screen(), std::get<ScreenshotEvent>(*event).file);
        }
    }
    network.poll(ticks);
    scheduler.on_tick(ticker.now());
}

Tick System::next_event() const {
    const Tick now = ticker.now();
    if (network.is_listening() || serial.has_backlog()) {
        return now + 1;
    }
    const Tick horizon =
        ticker.first_from(std::min(script->deadline(), Clock::now() + std::chrono::seconds(1)));
    return std::clamp(scheduler.next_change(now).value_or(horizon), now + 1, std::max(horizon, now + 1));
}

void System::terminate(Process& process, int code) {
    release(process, code);
    const bool is_current = &process == scheduler.current();
    has_exited = is_current && process.pid == first_pid;
    scheduler.remove(process.slot);
    if (is_current) {
        scheduler.rotate();
    }
}

void System::crash(Process& process, int code) {
    release(process, code);
    process.status = abi::TaskStatus::crashed;
    process.inbox.clear();
    scheduler.rotate();
}

void System::release(const Process& process, int code) {
    if (process.pid == first_pid) {
        exit_code = code;
    }
    if (profile.frees_heap_at_exit) {
        heap.free_all_of(process.slot);
    }
    network.release(process.slot);
    presenter.end(process.pid);
}

void System::press(const KeyEvent& event) {
    // The interrupt writes each mailbox in whichever address space it finds. A kernel task has only the
    // shared part.
    const Process* interrupted = scheduler.current();
    const bool in_program = interrupted != nullptr && interrupted->is_program();
    for (const std::uint8_t scancode : scancodes_of(event)) {
        keyboard.push(scancode);
        for (const auto& entry : keyboard.entries()) {
            const bool is_private = abi::regions::image.contains(at(entry.mailbox, 1).data());
            if (memory.mapped_from(entry.mailbox) == 0 || (is_private && !in_program)) {
                continue;
            }
            std::byte& mailbox =
                memory.reach_in(in_program ? interrupted->view.frame : 0, entry.mailbox, 1).front();
            if (mailbox == std::byte{}) {
                mailbox = std::byte{scancode};
            }
        }
    }
}

} // namespace r2run::sim
