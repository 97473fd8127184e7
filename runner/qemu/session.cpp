#include "qemu/session.hpp"

#include <unistd.h>

#include <r2/detail/harness_protocol.hpp>

#include "keyboard.hpp"
#include "standard_streams.hpp"
#include "stop_signals.hpp"
#include "text.hpp"

namespace r2run::qemu {
namespace {

using namespace std::chrono_literals;
using r2::detail::HarnessEvent;

constexpr auto boot_limit = 60s;
constexpr auto output_interval = 10ms;
constexpr auto menu_interval = 10ms;
constexpr auto screen_interval = 100ms;

/// A program that subscribes to the keyboard with a bare call does not say so.
constexpr auto longest_wait_for_listener = 3s;

} // namespace

Session::Session(const Options& options, const ElfImage& image, InputScript& script, Peripherals& peripherals,
                 const Bytes* floppy_for_program)
    : options_(options),
      peripherals_(peripherals),
      script_(script),
      floppy_for_program_(floppy_for_program),
      machine_(options, peripherals),
      inspector_(machine_, image),
      deadline_(Clock::now() + boot_limit) {}

int Session::run() {
    try {
        Ending ending;
        while (!ending) {
            ending = step();
        }
        machine_.pause();
        pass_output_on();
        const TextScreen screen = machine_.text_screen();
        report_stray_text(screen);
        if (!kept_picture_ || screen.in_graphics_mode()) {
            take_screenshot();
        }
        return *ending;
    } catch (const Process::Ended& ended) {
        pass_output_on();
        report(ended.what());
        return exit_code::signal_base + SIGHUP;
    }
}

Session::Ending Session::step() {
    const auto soon = Clock::now() + output_interval;
    const auto input_due = std::max(script_.deadline(), Clock::now() + 1ms);
    const Machine::Change change = machine_.wait(phase_ == Phase::running ? std::min(soon, input_due) : soon);
    pass_output_on();
    switch (change) {
    case Machine::Change::paused: return handle_harness_events();
    case Machine::Change::powered_off: phase_ = Phase::exited; return 0;
    case Machine::Change::reset:
        return fail("the machine was reset, by a triple fault or by the program",
                    exit_code::signal_base + SIGSEGV);
    case Machine::Change::none: break;
    }
    if (const int signal = stop_signal()) {
        return exit_code::signal_base + signal;
    }
    if (const Ending ending = watch_screen()) {
        return ending;
    }
    if (Clock::now() >= deadline_ && !crash_seen_) {
        machine_.pause();
        return phase_ == Phase::running ? fail("timed out", exit_code::timed_out, inspector_.site())
                                        : fail("the kernel did not start the program", exit_code::refused);
    }
    if (phase_ == Phase::running) {
        pass_input_on();
        play_input();
    }
    return std::nullopt;
}

Session::Ending Session::watch_screen() {
    if (Clock::now() < next_look_) {
        return std::nullopt;
    }
    const TextScreen screen = machine_.text_screen();
    next_look_ = Clock::now() + (phase_ == Phase::menu ? menu_interval : screen_interval);
    if (phase_ == Phase::menu) {
        if (screen.row_of("No bootable device")) {
            return fail("the image does not boot", exit_code::refused);
        }
        choose_menu_entry(screen);
        return std::nullopt;
    }
    // A program without a harness does not announce itself; it follows soon after the kernel has set up
    // tasks.
    if (phase_ == Phase::booting && floppy_for_program_ == nullptr && machine_.cpu().task_state != 0) {
        start_program();
    }
    if (const auto code = inspector_.bare_exit_code(screen)) {
        phase_ = Phase::exited;
        return code;
    }
    const auto crash = inspector_.crash(screen);
    // Waiting for a second look lets the kernel finish its report.
    const bool seen_before = std::exchange(crash_seen_, crash.has_value());
    if (!crash || !seen_before) {
        return std::nullopt;
    }
    return fail(crash->fault.description, exit_code::signal_base + crash->fault.signal, crash->site);
}

void Session::choose_menu_entry(const TextScreen& screen) {
    if (!screen.row_of("highlighted entry will be executed")) { // GRUB draws this last.
        return;
    }
    const std::string_view wanted = options_.graphics ? "(graphics)" : "(text mode)";
    const auto row = screen.row_of(wanted);
    if (!row) {
        refuse("the image's boot menu has no entry marked {}", wanted);
    }
    const auto strike = [this](std::string_view name) {
        KeyEvent key = keyboard::key_named(name);
        machine_.play(key);
        key.pressed = false;
        machine_.play(key);
    };
    constexpr std::size_t first_entry_row = 4;
    strike("home");
    for (std::size_t selected = first_entry_row; selected < *row; ++selected) {
        strike("down");
    }
    strike("enter");
    phase_ = Phase::booting;
}

Session::Ending Session::handle_harness_events() {
    unhandled_events_ += as_text(peripherals_.events.read_new());
    if (unhandled_events_.size() < 2) { // gdb or the user paused the machine.
        return std::nullopt;
    }
    const auto event = static_cast<HarnessEvent>(unhandled_events_[0]);
    const auto value = static_cast<unsigned char>(unhandled_events_[1]);
    unhandled_events_.erase(0, 2);
    switch (event) {
    case HarnessEvent::exited: phase_ = Phase::exited; return value;
    case HarnessEvent::wants_input:
        input_wanted_ = value;
        pass_input_on();
        break;
    case HarnessEvent::takes_keys: keys_from_ = Clock::now(); break;
    case HarnessEvent::keep_picture:
        take_screenshot();
        kept_picture_ = true;
        break;
    case HarnessEvent::started:
        if (phase_ == Phase::booting) {
            inspector_.attach();
            stray_text_.emplace(machine_.text_screen());
            start_program();
            if (options_.gdb) {
                return std::nullopt;
            }
        }
        break;
    }
    machine_.resume();
    return std::nullopt;
}

void Session::start_program() {
    if (floppy_for_program_ != nullptr) {
        peripherals_.floppy.overwrite(*floppy_for_program_);
    }
    if (peripherals_.serial) { // Only now, since the kernel writes to COM1 while it boots.
        machine_.connect_serial(peripherals_.serial);
    }
    if (options_.gdb) {
        report(fmt::format("waiting for: gdb {} -ex 'target remote 127.0.0.1:{}'", options_.program.native(),
                           options_.gdb_port));
    }
    deadline_ = options_.timeout ? Clock::now() + *options_.timeout : Clock::time_point::max();
    phase_ = Phase::running;
}

void Session::pass_output_on() {
    const Bytes output = peripherals_.output.read_new();
    script_.observe(as_text(output));
    if (stray_text_) {
        stray_text_->observe(as_text(output));
    }
    write_stream(STDOUT_FILENO, as_text(output));
}

void Session::pass_input_on() {
    if (input_wanted_ == 0) {
        return;
    }
    Bytes answer(1 + std::size_t{input_wanted_});
    if (const auto count = read_standard_input(std::span(answer).subspan(1))) {
        answer.front() = static_cast<std::byte>(*count);
        write_all(peripherals_.input.first.get(), std::span(answer).first(1 + *count), "standard input");
        input_wanted_ = 0;
    }
}

void Session::report_stray_text(const TextScreen& screen) const {
    if (phase_ != Phase::exited || !stray_text_) { // A failure shows the whole screen.
        return;
    }
    if (const std::string stray = stray_text_->on(screen); !stray.empty()) {
        report("text from a bare print call or another program is not in the output. The last screen has:" +
               stray);
    }
}

void Session::play_input() {
    if (!due_input_) {
        due_input_ = script_.next(Clock::now());
    }
    if (due_input_ && std::holds_alternative<KeyEvent>(*due_input_)) {
        keys_from_ = keys_from_.value_or(Clock::now() + longest_wait_for_listener);
        if (Clock::now() < *keys_from_) {
            return;
        }
    }
    const auto play = [this](const auto& event) { return machine_.play(event); };
    if (due_input_ && machine_.takes_input() && std::visit(play, *due_input_)) {
        due_input_.reset();
    }
}

void Session::take_screenshot() {
    if (options_.screenshot) {
        machine_.play(ScreenshotEvent{*options_.screenshot});
    }
}

int Session::fail(std::string_view cause, int exit_code, const std::optional<Site>& site) {
    machine_.pause();
    pass_output_on();
    const TextScreen screen = machine_.text_screen();
    report(fmt::format("{}\n{}{}", cause, site ? inspector_.backtrace(*site) : "",
                       screen.in_graphics_mode() ? "The screen is in a graphics mode."
                                                 : "The screen shows:\n" + screen.text()));
    return exit_code;
}

} // namespace r2run::qemu
