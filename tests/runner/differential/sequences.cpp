// Makes seeded sequences of raw calls, and prints each result with a digest of what the call wrote.
// Usage: sequences SEED COUNT. Nothing in the output depends on the time.

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <r2/abi.hpp>
#include <random>
#include <span>
#include <vector>

namespace {

using r2::abi::Word;
using r2::abi::raw::word;
namespace number = r2::abi::raw::number;

constexpr std::uint8_t untouched = 0xa5;
constexpr int calls_per_sequence = 8;

constexpr auto files = std::to_array<const char*>({"A.TXT",
                                                   "a.txt",
                                                   "A.BIN",
                                                   "BIG.DAT",
                                                   "EMPTY",
                                                   "NEW.TXT",
                                                   "NEW.BIN",
                                                   "LONGERNAME.TEXT",
                                                   "LONGERNA.TEX",
                                                   "A.B.C",
                                                   "SUB",
                                                   "SUB/IN.TXT",
                                                   "IN.TXT",
                                                   "/A.TXT",
                                                   "/mnt/fat/A.TXT",
                                                   "/mnt/fat/SUB/IN.TXT",
                                                   "/MNT/FAT/A.TXT",
                                                   "/mnt/iso/top.txt",
                                                   "/mnt/iso/DIR/DEEP.TXT",
                                                   "/mnt/iso/dir",
                                                   "/mnt/iso/none",
                                                   "F13",
                                                   "F15",
                                                   "MADE",
                                                   ""});
constexpr auto folders = std::to_array<const char*>(
    {"/", "/mnt", "/mnt/fat", "/mnt/fat/", "/mnt/fat/SUB", "/mnt/fat/sub/", "SUB", "/SUB", "/mnt/fat/MANY",
     "MADE", "..", ".", "A.TXT", "NONE", "/mnt/iso", "/mnt/iso/dir", "/mnt/iso/top.txt", ""});
constexpr auto bad_pointers = std::to_array<Word>({0, 0x5fffff, 0xa00001, 0xc00008, ~Word{0}});

class Sequences {
public:
    explicit Sequences(unsigned seed) : random_(seed) {}

    void run_one() {
        constexpr std::array kinds{&Sequences::read_files, &Sequences::read_files, &Sequences::use_heap,
                                   &Sequences::ask_system, &Sequences::misuse,     &Sequences::use_network};
        const auto kind = pick(kinds);
        // A write takes the real kernel a fifth of a second, so there is one at most.
        if (kind == &Sequences::read_files) {
            change_files();
        }
        for (int call = 0; call < calls_per_sequence; ++call) {
            (this->*kind)();
        }
    }

private:
    Word below(Word limit) { return random_() % limit; }

    template <class Choices>
    typename Choices::value_type pick(const Choices& choices) {
        return choices[below(choices.size())];
    }

    Word fresh_buffer() {
        buffer_.fill(untouched);
        return word(buffer_.data());
    }

    /// Strings are shown as text; `buffer_` is shown afterwards if an argument points to it.
    template <class First, class Second = Word>
    Word call(const char* name, Word call_number, First first, Second second = 0) {
        const Word result = r2::abi::raw::trap(call_number, word(first), word(second));
        std::printf("%s", name);
        show(first);
        show(second);
        std::printf(" = %#" PRIx64, result);
        if (call_number == number::sysinfo_read) {
            std::fill_n(&buffer_[offsetof(r2::abi::SysInfo, system_uptime)], sizeof(std::uint32_t),
                        untouched);
        }
        if (word(first) == word(buffer_.data()) || word(second) == word(buffer_.data())) {
            show_buffer();
        }
        std::puts("");
        return result;
    }

    static void show(const char* text) { std::printf(" \"%s\"", text); }
    static void show(Word value) { std::printf(" %#" PRIx64, value); }

    void show_buffer() const {
        const auto last =
            std::find_if(buffer_.rbegin(), buffer_.rend(), [](auto b) { return b != untouched; });
        const std::span written(buffer_.begin(), last.base());
        std::uint32_t digest = 0;
        for (const std::uint8_t byte : written) {
            digest = (digest * 31) + byte;
        }
        std::printf(", %zu bytes, digest %08" PRIx32 ", from ", written.size(), digest);
        for (const std::uint8_t byte : written.first(std::min<std::size_t>(written.size(), 40))) {
            std::putchar(byte > ' ' && byte < 0x7f ? byte : '.');
        }
    }

    void read_files() {
        switch (below(7)) {
        case 0:
        case 1: call("list_dir", number::list_dir, pick(folders), fresh_buffer()); break;
        case 2: call("chdir", number::chdir, pick(folders)); break;
        case 3: call("list_dir_cluster", number::list_dir_cluster, Word{0}, fresh_buffer()); break;
        default: const char* file = pick(files); call("read_file", number::read_file, file, fresh_buffer());
        }
    }

    void change_files() {
        const char* file = pick(files);
        switch (below(6)) {
        case 0:
            // Replacing a file that has no cluster damages the allocation table.
            if (std::strcmp(file, "EMPTY") != 0) {
                fresh_buffer();
                std::fill_n(buffer_.begin(), r2::abi::sector_size, 'a' + below(26));
                call("write_file", number::write_file, file, word(buffer_.data()));
            }
            break;
        case 1: call("mkdir", number::mkdir, pick(folders), "MADE"); break;
        case 2:
        case 3:
            if (std::strcmp(file, "EMPTY") != 0) {
                call("rename", number::rename, file, pick(files));
            }
            break;
        default: call("delete", number::delete_file, file, below(4) / 3);
        }
    }

    void use_heap() {
        constexpr auto sizes = std::to_array<Word>({0, 1, 8, 9, 24, 100, 4096, 70'000, 1U << 20U, 1U << 22U});
        const Word size = pick(sizes);
        if (blocks_.empty() || (below(3) == 0 && blocks_.size() < 12)) {
            keep(call("malloc", number::malloc, size));
            return;
        }
        const Word block = pick(blocks_);
        std::erase(blocks_, block);
        if (below(3) == 0) {
            call("free", number::free, block);
        } else {
            const Word moved = call("realloc", number::realloc, block, size);
            keep(moved == 0 && size != 0 ? block : moved);
        }
    }

    void keep(Word block) {
        if (block != 0) {
            blocks_.push_back(block);
        }
    }

    void ask_system() {
        switch (below(9)) {
        case 0:
            fresh_buffer();
            buffer_[offsetof(r2::abi::SysInfo, ip_addr)] = static_cast<std::uint8_t>(below(100));
            call("sysinfo", number::sysinfo_read, 2 + below(3), word(buffer_.data()));
            break;
        case 1: call("sysinfo", number::sysinfo_read, Word{1}, fresh_buffer()); break;
        case 2: call("list_mounts", number::list_mounts, Word{0}, fresh_buffer()); break;
        case 3: call("list_tasks", number::list_tasks, fresh_buffer(), below(13)); break;
        case 4: call("fb_info", number::fb_info, fresh_buffer()); break;
        case 5: call("net_status", number::net_status, fresh_buffer()); break;
        case 6: call("map_vram", number::map_vram, Word{0}, fresh_buffer()); break;
        case 7: call("rtc", number::rtc_read, 2 + below(3), fresh_buffer()); break;
        default: call("pipe", number::keyboard_read, 2 + below(6), fresh_buffer());
        }
    }

    void misuse() {
        constexpr std::array check_first{
            number::print,     number::write_vga,  number::fb_info, number::blit_full,   number::kernel_font,
            number::read_file, number::write_file, number::rename,  number::delete_file, number::mkdir,
            number::run_elf,   number::list_dir,   number::chdir,   number::list_tasks,  number::net_status};
        constexpr std::array check_second{number::sysinfo_read, number::rtc_read,     number::keyboard_read,
                                          number::map_vram,     number::play_midi,    number::fsck,
                                          number::list_mounts,  number::serial_read,  number::new_packet_tcp,
                                          number::send_slip,    number::receive_poll, number::send_message};
        constexpr std::array take_values{number::clear_screen,   number::stop_speaker,
                                         number::play_freq,      number::run_flat,
                                         number::fat_read_entry, number::set_video_mode};
        const Word pointer = pick(bad_pointers);
        const Word small = 4 + below(6);
        const Word choice = below(4);
        const std::array chosen{pick(check_first), pick(check_second), pick(take_values),
                                number::read_file_at + below(200)};
        const std::array first{pointer, small % 4 + 1, small, small};
        std::printf("%#" PRIx64 " ", chosen.at(choice));
        call("misuse", chosen.at(choice), first.at(choice), pointer);
    }

    /// Frames addressed to their own sender come straight back, so no timing is involved.
    void use_network() {
        const Word choice = below(6);
        if (choice == 0) {
            call("net_register", number::net_register, below(4) * 1000);
        } else if (choice < 3) {
            constexpr std::array<std::uint8_t, 34> headers{2, 0, 0,    0, 0, 1, 2,  0, 0, 0, 0,  1,
                                                           8, 0, 0x45, 0, 0, 0, 0,  0, 0, 0, 64, 17,
                                                           0, 0, 10,   9, 9, 9, 10, 9, 9, 9};
            fresh_buffer();
            std::ranges::copy(headers, buffer_.begin());
            buffer_[17] = static_cast<std::uint8_t>(28 + below(228));
            std::fill_n(&buffer_[headers.size()], 256, 'a' + below(26));
            call("send_ethernet", number::send_ethernet, Word{4}, word(buffer_.data()));
        } else {
            call("receive_poll", number::receive_poll, Word{0}, fresh_buffer());
        }
    }

    std::minstd_rand random_;
    std::array<std::uint8_t, 8192> buffer_{};
    std::vector<Word> blocks_;
};

} // namespace

int main(int /*argc*/, char** argv) {
    static Sequences sequences(static_cast<unsigned>(std::atoi(argv[1])));
    // The boot script's tasks leave the table. A sleep would change this program's listed state for a while.
    for (const auto start = r2::abi::ticks(); r2::abi::ticks() < start + 200;) {
    }
    for (int left = std::atoi(argv[2]); left > 0; --left) {
        std::puts("sequence");
        sequences.run_one();
    }
}
