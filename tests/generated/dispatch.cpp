// The kernel's side, seen through its trace lines.

#include <catch2/catch.hpp>
#include <r2/abi/kernel.hpp>

#include <cstring>

namespace kernel = r2::abi::kernel;
using r2::abi::Word;
using r2::abi::raw::word;

namespace {

/// Accepts the test's own memory, and refuses small numbers.
class HostMemory final : public kernel::Memory {
public:
    std::optional<std::byte*> resolve(const kernel::Access& access) override {
        if (access.address < 0x10000)
            return std::nullopt;
        return reinterpret_cast<std::byte*>(access.address);
    }

    std::optional<std::string_view> resolve_string(const kernel::Access& access) override {
        const auto bytes = resolve(access);
        if (!bytes)
            return std::nullopt;
        return reinterpret_cast<const char*>(*bytes);
    }
};

std::string_view selected(Word number, Word first, Word second, int level = 3) {
    const auto* call = kernel::identify({number, {first, second, 0}}, level);
    return call != nullptr ? call->name : "none";
}

std::string line(Word number, Word first, Word second, std::optional<Word> result) {
    HostMemory memory;
    return kernel::describe(memory, {number, {first, second, 0}}, 3, result);
}

} // namespace

TEST_CASE("registers select the sub-operation") {
    CHECK(selected(0x17, 0x600000, 0) == "blit_full");
    CHECK(selected(0x17, 0x600000, 0x014000c8) == "blit_scaled");
    CHECK(selected(0x19, 0, 3) == "blit_indexed_end");
    CHECK(selected(0x19, 0x600000, 3) == "blit_indexed_publish");
    CHECK(selected(0x1d, 0x600000, Word{1} << 63 | 0x10001) == "capture_rgb24_if_changed");
    CHECK(selected(0x37, 0, 1) == "net_register");
    CHECK(selected(0x37, 80, 1) == "net_unbind_port");
    CHECK(selected(0x37, 80, 1, 2) == "none");
    CHECK(selected(0x02, 2, 0x600000) == "none");
    CHECK(selected(0x100000004, 0, 0) == "none");
}

TEST_CASE("a trace line decodes arguments and results") {
    std::array<r2::abi::VfsDirEntry, 64> entries{};
    entries[0] = {.name = {'A', '.', 'T'}, .name_len = 3, .is_dir = 0, .size = 5};
    const Word path = word("/mnt/fat");

    CHECK(line(0x12, 0x00030005, 7, 0) == "write_pixel(x=3, y=5, colour=7) = 0");
    CHECK(line(0x15, 0x13, 0, 0) == "set_video_mode(mode=indexed_320x200) = 0");
    CHECK(line(0x10, word("a\"\x1b\n"), 4, 0) == R"(print(text="a\"\x1b\n") = 0)");
    CHECK(line(0x2d, path, word(&entries), 1) ==
          R"(list_dir(path="/mnt/fat", entries=[{name="A.T", name_len=3, is_dir=0, size=5}]) = 1)");
    CHECK(line(0x2d, path, word(&entries), ~Word{0}) == R"(list_dir(path="/mnt/fat", entries=...) = failed)");
    CHECK(line(0x2e, 8, 0, 0xfc) == "chdir(0x8, 0x0, 0x0) = invalid_input");
    CHECK(line(0x47, 1, 2, 0xff) == "call_0x47(0x1, 0x2, 0x0) = invalid_syscall");
    CHECK(line(0x00, 0, 9, std::nullopt) == "exit(code=9)");
}
