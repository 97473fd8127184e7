// Does one small thing, named by its first argument, for the tests of r2run to observe.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <r2/abi.hpp>
#include <r2/clock.hpp>
#include <r2/detail/harness.hpp>
#include <span>
#include <string_view>

using namespace std::chrono_literals;

namespace {

using Arguments = std::span<char*>;

void idle() {
    r2::Clock::block_for(1ms);
}

int echo(Arguments arguments) {
    for (const char* argument : arguments) {
        std::printf("[%s]", argument);
    }
    return 0;
}

int exit_with(Arguments arguments) {
    return std::atoi(arguments[2]);
}

int every_byte(Arguments /*unused*/) {
    for (int index = 0; index < 100 * 256; ++index) {
        std::putchar(index % 256);
    }
    return 0;
}

int list(Arguments arguments) {
    static std::array<r2::abi::VfsDirEntry, r2::abi::max_directory_entries> buffer;
    const auto entries = r2::abi::list_dir(arguments[2], buffer);
    for (const auto& entry : entries.value()) {
        std::printf("%.*s ", static_cast<int>(entry.name_view().size()), entry.name_view().data());
    }
    return 0;
}

bool store(const char* name) {
    static std::array<std::byte, r2::abi::sector_size> sector;
    sector.fill(std::byte{'w'});
    return r2::abi::write_file(name, sector).has_value();
}

int change_files(Arguments /*unused*/) {
    const bool done = store("EDIT.TXT") && r2::abi::delete_file("GONE.TXT") &&
                      r2::abi::rename("OLD.BIN", "NEW.BIN") && r2::abi::mkdir("/mnt/fat", "DIR") &&
                      r2::abi::chdir("/mnt/fat/DIR") && store("INNER.TXT");
    return done ? 0 : 1;
}

int store_file(Arguments arguments) {
    return store(arguments[2]) ? 0 : 1;
}

int hang(Arguments /*unused*/) {
    store("/mnt/fat/SAVED.TXT");
    static_cast<void>(r2::abi::delete_file("/mnt/fat/GONE.TXT"));
    std::puts("hanging");
    for (;;) {
        idle();
    }
}

int crash(Arguments arguments) {
    const std::string_view how = arguments[2];
    std::puts("last words");
    if (arguments.size() > 3) {
        r2::abi::set_video_mode(r2::abi::VideoMode::indexed_320x200).value();
    }
    if (how == "opcode") {
        asm volatile("ud2");
    } else if (how == "after-call") {
        r2::abi::raw::trap(r2::abi::raw::number::ticks);
        __builtin_trap();
    } else if (how == "port") {
        asm volatile("outb %al, $0x80");
    } else if (how == "divide") {
        asm volatile("xor %%ecx, %%ecx; div %%ecx" : : : "eax", "ecx", "edx");
    } else {
        asm volatile("movb $0, 0");
    }
    return 0;
}

int bare_calls(Arguments arguments) {
    std::puts("reported");
    r2::abi::print("bare\n").value();
    static_cast<void>(r2::abi::delete_file("/mnt/fat/GONE.TXT"));
    r2::abi::exit(std::atoi(arguments[2]));
}

int copy_input(Arguments /*unused*/) {
    std::fputs("? ", stdout);
    for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) {
        std::putchar(byte);
    }
    return 0;
}

int babble(Arguments /*unused*/) {
    store("/mnt/fat/SAVED.TXT");
    for (;;) {
        std::puts("on and on and on and on and on and on and on and on and on and on and on");
    }
}

int cry_wolf(Arguments /*unused*/) {
    std::puts("ERR: EXCEPTION: INVALID OPCODE");
    r2::Clock::block_for(500ms);
    return 0;
}

int keys(Arguments /*unused*/) {
    constexpr std::uint8_t escape_released = 0x81;
    std::uint8_t mailbox = 1;
    r2::abi::unsafe_keyboard_subscribe(mailbox).value();
    std::puts("ready");
    for (std::array<std::uint8_t, 16> buffer{};; idle()) {
        const auto codes = r2::abi::keyboard_read(buffer);
        for (const std::uint8_t code : codes.value()) {
            std::printf("%02x ", code);
            if (code == escape_released) {
                return 0;
            }
        }
    }
}

int picture(Arguments /*unused*/) {
    constexpr std::uint8_t green = 2;
    r2::abi::set_video_mode(r2::abi::VideoMode::indexed_320x200).value();
    std::fill_n(std::bit_cast<volatile std::uint8_t*>(r2::abi::map_vram().value()), 320 * 200, green);
    r2::detail::harness_keep_picture();
    r2::abi::set_video_mode(r2::abi::VideoMode::text).value();
    return 0;
}

int screen_size(Arguments /*unused*/) {
    const auto info = r2::abi::fb_info().value();
    std::printf("%ux%u", static_cast<unsigned>(info.width), static_cast<unsigned>(info.height));
    return 0;
}

/// Answers each byte with the next one, up to a zero.
int serial(Arguments /*unused*/) {
    r2::abi::serial_init().value();
    r2::abi::serial_write('>').value();
    for (;;) {
        const auto byte = r2::abi::serial_read();
        if (!byte) {
            idle();
        } else if (*byte == 0) {
            return 0;
        } else {
            r2::abi::serial_write(*byte + 1).value();
        }
    }
}

/// Asks who has the address in the argument, as many times as the next says, or "always". Then describes the
/// frames that arrive, up to the first ARP answer or, given one more argument, the first IPv4 packet.
int ask_neighbour(Arguments arguments) {
    static std::array<std::uint8_t, 42> request{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x52, 0x54, 0, 0x12,
                                                0x34, 0x56, 8,    6,    0,    1,    8,    0,    6, 4,
                                                0,    1,    0x52, 0x54, 0,    0x12, 0x34, 0x56};
    std::sscanf(arguments[2], "%hhu.%hhu.%hhu.%hhu", &request[38], &request[39], &request[40], &request[41]);
    std::copy_n(&request[38], 3, &request[28]);
    request[31] = 15;
    r2::abi::net_register().value();
    for (int left = std::atoi(arguments[3]); left > 0; --left) {
        r2::abi::send_ethernet(std::as_bytes(std::span(request))).value();
    }
    const bool await_packet = arguments.size() > 4;
    static std::array<std::uint8_t, r2::abi::receive_buffer_size> frame;
    for (const bool keeps_asking = std::string_view(arguments[3]) == "always";; idle()) {
        if (r2::abi::receive_poll(std::as_writable_bytes(std::span(frame))).value().empty()) {
            if (keeps_asking) {
                r2::abi::send_ethernet(std::as_bytes(std::span(request))).value();
                r2::Clock::block_for(100ms);
            }
            continue;
        }
        if (frame[13] == 0) {
            std::printf("protocol %d port %d\n", frame[23], (frame[36] * 256) + frame[37]);
            return 0;
        }
        std::printf("arp from %d.%d.%d.%d\n", frame[28], frame[29], frame[30], frame[31]);
        if (!await_packet) {
            return 0;
        }
    }
}

struct Command {
    std::string_view name;
    int (*run)(Arguments);
};

constexpr auto commands = std::to_array<Command>({
    {"echo", echo},
    {"exit", exit_with},
    {"bytes", every_byte},
    {"list", list},
    {"change", change_files},
    {"store", store_file},
    {"hang", hang},
    {"crash", crash},
    {"bare", bare_calls},
    {"cat", copy_input},
    {"babble", babble},
    {"wolf", cry_wolf},
    {"keys", keys},
    {"picture", picture},
    {"screen", screen_size},
    {"serial", serial},
    {"arp", ask_neighbour},
});

} // namespace

int main(int argc, char** argv) {
    const Arguments arguments(argv, argv + argc);
    const auto* command = std::ranges::find(commands, arguments[1], &Command::name);
    return command != commands.end() ? command->run(arguments) : 99;
}
