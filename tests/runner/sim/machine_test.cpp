#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include <catch2/catch.hpp>

#include "raw_calls.hpp"

using namespace sim_test;

TEST_CASE("a call changes only the registers that the level's kernel changes") {
    Word rax = 0x07;
    Word rcx = 111;
    Word rdx = 222;
    Word r9 = 0;
    __asm__ volatile("int $0x7f; mov %%r9, %3"
                     : "+a"(rax), "+c"(rcx), "+d"(rdx), "=r"(r9)
                     :
                     : "r9", "memory");
    CHECK(rax == no_such_call);
    CHECK(r9 == no_such_call);
    CHECK(rdx == 222);
    CHECK(rcx == by_level<Word>(222, 222, 111));
}

TEST_CASE("the red zone and the direction flag survive a call") {
    Word kept = 0;
    Word flags = 0;
    Word rax = number::ticks;
    __asm__ volatile("sub $128, %%rsp; movq $77, -8(%%rsp); std; int $0x7f; mov -8(%%rsp), %1;"
                     "pushf; pop %2; cld; add $128, %%rsp"
                     : "+a"(rax), "=r"(kept), "=r"(flags)
                     :
                     : "rcx", "r9", "memory");
    CHECK(kept == 77);
    CHECK((flags & 0x400) != 0);
}

TEST_CASE("each level has its own calls") {
    CHECK(call(number::mem_info, 0, 0) == by_level(no_such_call, invalid_input, invalid_input));
    CHECK(call(number::net_ports, 0) == by_level(no_such_call, no_such_call, invalid_input));
    CHECK(call(number::read_file_at, 0, 0) == by_level(no_such_call, all_ones, all_ones));
    CHECK(call(number::power_off, 0) == by_level(no_such_call, no_such_call, invalid_input));
    CHECK(call(number::run_flat) == not_implemented);
    CHECK(call(number::ticks + (Word{1} << 32)) == no_such_call);
}

TEST_CASE("an unknown operation is ignored or refused, as its call has it") {
    std::array<std::byte, 512> buffer{};
    for (const Word lax :
         {number::sysinfo_read, number::rtc_read, number::keyboard_read, number::send_slip}) {
        CHECK(call(lax, 99, buffer.data()) == ok);
        CHECK(call(lax, 99, 0) == invalid_input);
    }
    CHECK(call(number::serial_read, 99, buffer.data()) == invalid_input);
    CHECK(call(number::clear_screen, 1, 0) == invalid_input);
}

TEST_CASE("pointers are accepted by region") {
    const auto accepts = [](Word address) { return call(number::rtc_read, 1, address) == ok; };
    const Word block = call(number::malloc, 8);
    CHECK(accepts(block) == by_level(false, true, true));
    CHECK(accepts(0x500000) == by_level(false, false, true));
    CHECK(accepts(0x900000));
    CHECK_FALSE(accepts(0x1000));
    CHECK_FALSE(accepts(all_ones));
    if (abi::level() >= 2) {
        CHECK_FALSE(accepts(0xa00000 - 6));
    }
    call(number::free, block);
}

TEST_CASE("the heap is first fit, zeroes new blocks, and joins freed ones") {
    const Word first = call(number::malloc, 3);
    const Word second = call(number::malloc, 100);
    const Word third = call(number::malloc, 8);
    CHECK(second == first + 16);
    CHECK(third == second + 112);
    CHECK(call(number::malloc, 0) == 0);

    std::memset(reinterpret_cast<void*>(second), 0xff, 100);
    call(number::free, first);
    call(number::free, second);
    call(number::free, second);
    REQUIRE(call(number::malloc, 120) == first);
    CHECK(std::ranges::count(std::span(reinterpret_cast<const char*>(first), 120), 0) == 120);

    std::strcpy(reinterpret_cast<char*>(first), "kept");
    CHECK(call(number::realloc, third, 4000) == third);
    const Word moved = call(number::realloc, first, 200);
    CHECK(moved == third + 4008);
    CHECK(std::string(reinterpret_cast<const char*>(moved)) == "kept");
    CHECK(call(number::realloc, moved, 0) == 0);
    call(number::free, third);

    const Word whole = call(number::malloc, (4 << 20) - 8);
    CHECK(whole == 0xc00008);
    const Word more = call(number::malloc, 8);
    CHECK(more == by_level<Word>(0, 0, 0xa000008));
    call(number::free, more);
    call(number::free, whole);
}

TEST_CASE("memory statistics count the caller's blocks") {
    if (abi::level() >= 2) {
        const auto before = abi::mem_info().value();
        const Word block = call(number::malloc, 1000);
        const auto after = abi::mem_info().value();
        CHECK(after.heap_used - before.heap_used == 1000);
        CHECK(after.heap_by_slot[4] - before.heap_by_slot[4] == 1000);
        CHECK(after.slot_task[4] == 4);
        CHECK(after.slots == by_level<Word>(0, 10, 32));
        call(number::free, block);

        abi::MemInfo2 second{};
        CHECK(call(number::mem_info, &second, 2) == ok);
        CHECK(second.version == by_level<Word>(0, 1, 2));
    }
}

TEST_CASE("ticks have the level's length") {
    bool all_tens = true;
    for (int step = 0; step < 30; ++step) {
        pause_for(1);
        all_tens = all_tens && abi::ticks() % 10 == 0;
    }
    CHECK(all_tens == (abi::level() == 1));
}

TEST_CASE("sleep halts the caller, except on level 1") {
    if (abi::level() >= 2) {
        const Word start = abi::ticks();
        abi::sleep(30);
        CHECK(abi::ticks() - start >= 30);
        return;
    }
    // The second call replaces the first one's deadline, unless a tick falls between them.
    CHECK(eventually([] {
        const Word start = abi::ticks();
        abi::sleep(500);
        abi::sleep(1);
        return abi::ticks() == start;
    }));
}

TEST_CASE("system information fills in only what the level writes") {
    abi::SysInfo info{};
    std::memset(&info, '#', sizeof info);
    REQUIRE(call(number::sysinfo_read, 1, &info) == ok);
    CHECK(std::string(info.system_name.data(), 7) == "rourex#");
    CHECK(std::string(info.system_version.data(), 8) == "v0.11.4#");
    CHECK(info.system_user[4] == by_level('#', '#', '\0'));

    info.system_user = {'a', 'n', 'n'};
    CHECK(call(number::sysinfo_set_user, 3, &info) == ok);
    CHECK(abi::sysinfo_read()->system_user_view() == by_level("root", "root", "ann"));
    info.system_user = {'a', ' ', 'b'};
    CHECK(call(number::sysinfo_set_user, 3, &info) == by_level(ok, ok, invalid_input));
}

TEST_CASE("the task list has the level's record size") {
    const std::size_t stride = by_level(20, 28, 28);
    std::array<char, 28 * 10> table{};
    table.fill('#');
    REQUIRE(call(number::list_tasks, table.data(), 0) == 4);
    CHECK(std::string(&table[4], 16) == "kmain           ");
    CHECK(std::string(&table[(3 * stride) + 4], 16) == "TEST_SIM.ELF    ");
    CHECK(table[3 * stride] == 4);
    CHECK(table[4 * stride] == '#');
    CHECK(call(number::list_tasks, table.data(), 2) == 2);
}

TEST_CASE("the font has sixteen rows a glyph") {
    static std::array<std::uint8_t, 6000> font;
    font.fill(0xa5);
    CHECK(call(number::kernel_font, font.data(), 0) == 0);
    CHECK(call(number::kernel_font, font.data(), font.size()) == 16);
    CHECK(std::ranges::count(std::span(font).subspan(' ' * 16, 16), 0) == 16);
    CHECK(std::ranges::count(std::span(font).subspan('A' * 16, 16), 0) < 10);
    CHECK(std::ranges::count(std::span(font).subspan(5070), 0xa5) == 930);
}

TEST_CASE("a text boot reports its screen as the framebuffer") {
    const auto info = abi::fb_info().value();
    CHECK(std::vector<unsigned>{info.width, info.height, info.pitch, info.bpp} ==
          std::vector<unsigned>{80, 25, 160, 16});
    CHECK(call(number::blit_indexed_available, 0, 0) == by_level<Word>(no_such_call, no_such_call, 1));
    CHECK(call(number::set_video_mode, 0x14) == invalid_input);
}

TEST_CASE("port reads find the network card, and nothing of the VGA") {
    CHECK(abi::port_read(0xc000) == 0x12005452);
    CHECK(abi::port_read(0xc040).value() >> 29 == 3);
    CHECK(abi::port_read(0x3c9) == 0xffffffff);
    CHECK(abi::port_read(0x3da) == 0xffffffff);
}

TEST_CASE("a beep refuses what the speaker cannot play") {
    CHECK(call(number::play_freq, 10, 1) == invalid_input);
    CHECK(call(number::play_freq, 440, 1) == ok);
}

TEST_CASE("PCM drains at its rate, and not while paused") {
    if (abi::level() < 3) {
        CHECK(call(number::audio_queued, 3) == no_such_call);
        return;
    }
    static const std::array<std::byte, 200'000> silence{};
    CHECK(abi::audio_write(silence) == 0);
    CHECK(call(number::audio_open, 1, 12345) == invalid_input);
    REQUIRE(abi::audio_open(abi::SampleRate::hz_8000));
    REQUIRE(abi::audio_pause());
    CHECK(abi::audio_write(silence) == 127 * 1024);
    pause_for(5);
    CHECK(abi::audio_queued() == 127 * 1024);

    const Word outer_start = abi::ticks();
    REQUIRE(abi::audio_resume());
    const Word inner_start = abi::ticks();
    pause_for(50);
    const Word inner = abi::ticks() - inner_start;
    REQUIRE(abi::audio_pause());
    const Word outer = abi::ticks() - outer_start;
    const Word played = (127 * 1024) - abi::audio_queued().value();
    CHECK(played >= std::min<Word>(inner * 32, 127 * 1024));
    CHECK(played <= outer * 32);
    CHECK(abi::audio_close());
    CHECK(abi::audio_queued() == 0);
}
