#pragma once

#include "input_script.hpp"
#include "options.hpp"
#include "qemu/inspector.hpp"
#include "qemu/machine.hpp"
#include "qemu/stray_text.hpp"

namespace r2run::qemu {

/// One boot: from the boot menu to the program's end.
class Session {
public:
    /// With `floppy_for_program` set, the program has a harness, and gets that disk once it has been loaded.
    Session(const Options& options, const ElfImage& image, InputScript& script, Peripherals& peripherals,
            const Bytes* floppy_for_program);

    /// Returns r2run's exit code.
    [[nodiscard]] int run();

    /// Where the run stopped.
    enum class Phase : std::uint8_t { menu, booting, running, exited };
    [[nodiscard]] Phase phase() const { return phase_; }

private:
    /// Each step gives the exit code if the run is over.
    using Ending = std::optional<int>;

    Ending step();
    Ending watch_screen();
    void choose_menu_entry(const TextScreen& screen);
    Ending handle_harness_events();
    void start_program();
    void pass_output_on();
    void pass_input_on();
    void report_stray_text(const TextScreen& screen) const;
    void play_input();
    void take_screenshot();
    int fail(std::string_view cause, int exit_code, const std::optional<Site>& site = std::nullopt);

    const Options& options_;
    Peripherals& peripherals_;
    InputScript& script_;
    const Bytes* floppy_for_program_;
    Machine machine_;
    Inspector inspector_;
    Phase phase_ = Phase::menu;
    Clock::time_point deadline_;
    Clock::time_point next_look_;
    std::string unhandled_events_;
    std::optional<InputEvent> due_input_;
    std::optional<Clock::time_point>
        keys_from_;                 ///< A key that came before the program listens would be lost.
    std::uint8_t input_wanted_ = 0; ///< The most bytes of standard input that the program is waiting for.
    std::optional<StrayText> stray_text_;
    bool kept_picture_ = false;
    bool crash_seen_ = false;
};

} // namespace r2run::qemu
