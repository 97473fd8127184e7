#include "qemu/machine.hpp"

#include <unistd.h>

#include <r2/detail/harness_protocol.hpp>
#include <sstream>

#include "qemu/qmp.hpp"
#include "text.hpp"

namespace r2run::qemu {
namespace {

using nlohmann::json;
using r2::detail::HarnessPort;

std::vector<std::string> command_for(const Options& options, const Peripherals& peripherals) {
    std::vector<std::string> command{"qemu-system-x86_64", "-nodefaults", "-no-user-config", "-no-reboot"};
    const auto add = [&](const char* flag, std::string value) {
        command.insert(command.end(), {flag, std::move(value)});
    };
    add("-action", "shutdown=pause,panic=pause");
    add("-accel", "tcg");
    add("-cpu", options.cpu.value_or("qemu64"));
    add("-m", "256");
    add("-rtc", "base=utc");
    add("-vga", "std");
    add("-display", options.window ? "gtk" : "none");
    add("-chardev", "null,id=com1");
    add("-serial", "chardev:com1");
    add("-drive", "if=floppy,format=raw,cache=unsafe,file=" + peripherals.floppy.path());

    // The kernel mounts the secondary master, so the boot CD makes way if there is another.
    const auto add_cd = [&](const Fd& image, std::string_view id, std::string_view place) {
        add("-drive", fmt::format("if=none,id={},media=cdrom,format=raw,file=/dev/fd/{}", id, share(image)));
        add("-device", fmt::format("ide-cd,drive={},{}", id, place));
    };
    add_cd(peripherals.boot_cd, "boot",
           peripherals.data_cd ? "bus=ide.0,bootindex=0" : "bus=ide.1,bootindex=0");
    if (peripherals.data_cd) {
        add_cd(peripherals.data_cd->fd(), "data", "bus=ide.1");
    }
    add("-boot", "strict=on");

    // Files, because QEMU would hold up its monitor while waiting for room in a pipe.
    const auto add_debug_port = [&](HarnessPort port, std::string_view id, const MemoryFile& file) {
        add("-chardev", fmt::format("file,id={},path={}", id, file.path()));
        add("-device", fmt::format("isa-debugcon,iobase={},chardev={}", std::to_underlying(port), id));
    };
    add_debug_port(HarnessPort::output, "output", peripherals.output);
    add_debug_port(HarnessPort::event, "events", peripherals.events);
    add("-chardev", fmt::format("socket,id=input,fd={}", share(peripherals.input.second)));
    add("-device",
        fmt::format("isa-serial,index=1,iobase={},chardev=input", std::to_underlying(HarnessPort::input)));
    add("-device", fmt::format("pvpanic,ioport={}", std::to_underlying(HarnessPort::pause)));

    if (peripherals.cable) {
        add("-netdev", fmt::format("socket,id=cable,fd={}", share(peripherals.cable)));
        add("-device", "rtl8139,netdev=cable,romfile=");
    }
    if (peripherals.serial) {
        share(peripherals.serial);
    }
    if (options.gdb) {
        add("-gdb", fmt::format("tcp:127.0.0.1:{}", options.gdb_port));
    }
    return command;
}

std::string ask_monitor(Qmp& qmp, std::string_view command) {
    return qmp.execute("human-monitor-command", {{"command-line", command}}).get<std::string>();
}

/// The hexadecimal number that follows `label` in the monitor's answer, after `skipped` others.
std::uint64_t number_after(const std::string& answer, std::string_view label, int skipped = 0) {
    const std::size_t found = answer.find(label);
    std::istringstream words(found != std::string::npos ? answer.substr(found + label.size()) : "");
    std::uint64_t number = 0;
    for (int count = 0; count <= skipped; ++count) {
        if (!(words >> std::hex >> number)) {
            refuse("QEMU's answer has no '{}': {}", label, answer);
        }
    }
    return number;
}

bool send_input(Qmp& qmp, const json& events) {
    try {
        qmp.execute("input-send-event", {{"events", events}});
        return true;
    } catch (const std::runtime_error&) {
        if (qmp.execute("query-status").at("running").get<bool>()) {
            throw;
        }
        return false;
    }
}

json typed(std::string_view type, json data) {
    return {{"type", type}, {"data", std::move(data)}};
}

} // namespace

Machine::Machine(const Options& options, const Peripherals& peripherals)
    : qmp_(std::make_unique<Qmp>(command_for(options, peripherals))) {}

Machine::~Machine() = default;

Machine::Change Machine::wait(Clock::time_point deadline) {
    while (const auto event = qmp_->next_event(deadline)) {
        const std::string name = event->value("event", "");
        if (name == "STOP") {
            return Change::paused;
        }
        if (name == "SHUTDOWN" && event->at("data").at("guest").get<bool>()) {
            return event->at("data").at("reason") == "guest-reset" ? Change::reset : Change::powered_off;
        }
    }
    return Change::none;
}

void Machine::pause() {
    qmp_->execute("stop");
}

void Machine::resume() {
    qmp_->execute("cont");
}

void Machine::connect_serial(const Fd& line) {
    json backend;
    if (::isatty(line.get()) != 0) {
        backend = typed("serial", {{"device", fmt::format("/dev/fd/{}", line.get())}});
    } else {
        qmp_->execute("getfd", {{"fdname", "line"}}, &line);
        backend = typed("socket", {{"addr", typed("fd", {{"str", "line"}})}, {"server", false}});
    }
    qmp_->execute("chardev-change", {{"id", "com1"}, {"backend", backend}});
}

bool Machine::takes_input() {
    constexpr unsigned output_buffer_full = 0x01;
    return (number_after(ask_monitor(*qmp_, "i /b 0x64"), "=") & output_buffer_full) == 0;
}

bool Machine::play(const KeyEvent& key) {
    const unsigned number = key.extended ? key.code | 0x80U : key.code;
    const json event = typed("key", {{"down", key.pressed}, {"key", typed("number", number)}});
    return send_input(*qmp_, json::array({event}));
}

bool Machine::play(const MouseEvent& mouse) {
    json events = json::array({typed("rel", {{"axis", "x"}, {"value", mouse.right}}),
                               typed("rel", {{"axis", "y"}, {"value", mouse.down}})});
    unsigned bit = 1;
    for (const char* button : {"left", "right", "middle"}) {
        events.push_back(typed("btn", {{"button", button}, {"down", (mouse.buttons & bit) != 0}}));
        bit <<= 1U;
    }
    return send_input(*qmp_, events);
}

bool Machine::play(const ScreenshotEvent& screenshot) {
    qmp_->execute("screendump", {{"filename", scratch_.path()}, {"format", "png"}});
    write_file(screenshot.file, scratch_.read_from(0));
    return true;
}

TextScreen Machine::text_screen() {
    return TextScreen(read_physical(TextScreen::address, TextScreen::size));
}

CpuState Machine::cpu() {
    const std::string registers = ask_monitor(*qmp_, "info registers");
    return {.rip = number_after(registers, "IP="),
            .rsp = number_after(registers, "SP="),
            .rbp = number_after(registers, "BP="),
            .ring = number_after(registers, "CPL="),
            .fault_address = number_after(registers, "CR2="),
            .task_state = number_after(registers, "TR =", 1),
            .interrupt_table = number_after(registers, "IDT=")};
}

Bytes Machine::read_physical(std::uint64_t address, std::size_t size) {
    qmp_->execute("pmemsave", {{"val", address}, {"size", size}, {"filename", scratch_.path()}});
    return scratch_.read_from(0);
}

std::uint64_t Machine::physical_address(std::uint64_t address) {
    return number_after(ask_monitor(*qmp_, fmt::format("gva2gpa {:#x}", address)), "gpa:");
}

} // namespace r2run::qemu
