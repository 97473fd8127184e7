#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <r2/abi.hpp>

#include <algorithm>
#include <sstream>

namespace sys = r2::abi;

TEST_CASE("a wide field at an odd offset is read, printed and passed by reference") {
    const auto time = std::bit_cast<sys::Rtc>(std::array<std::uint8_t, 7>{0, 0, 0, 2, 1, 0xeb, 0x07});
    const auto by_reference = [](const std::uint16_t& year) { return year; };
    const auto forwarded = [](auto&& year) { return year + 1; };
    std::ostringstream stream;
    stream << time.year;

    CHECK(by_reference(time.year) == 2027);
    CHECK(forwarded(time.year) == 2028);
    CHECK(stream.str() == "2027");
    CHECK(fmt::format("{} {:#x}", time.year, time.year) == "2027 0x7eb");
}

TEST_CASE("a big-endian field reads as its value") {
    sys::Ipv4Header header{};
    header.total_length = 0x0102;
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 20>>(header);
    CHECK((bytes[2] == 1 && bytes[3] == 2));
    CHECK(header.total_length == 0x0102);
}

TEST_CASE("text fields end where the kernel means them to") {
    sys::SysInfo info{};
    std::ranges::copy(std::string_view("root"), info.system_user.begin());
    info.system_path.fill('p');
    info.system_version.fill('v');
    CHECK(info.system_user_view() == "root");
    CHECK(info.system_path_view() == std::string(32, 'p'));

    sys::TaskInfo task{};
    task.name.fill(' ');
    CHECK(task.name_view().empty());
    std::ranges::copy(std::string_view("A       .ELF"), task.name.begin());
    CHECK(task.name_view() == "A       .ELF");

    sys::VfsDirEntry entry{};
    entry.name.fill('x');
    entry.name_len = 3;
    CHECK(entry.name_view() == "xxx");
    entry.name_len = 200;
    CHECK(entry.name_view().size() == 32);
}

TEST_CASE("enums and errors have names, and keep values that have none") {
    CHECK(name_of(sys::TaskStatus{4}) == "crashed");
    CHECK(name_of(sys::Error{0xfe}) == "file_not_found");
    CHECK(message_of(sys::Error{0xff}) == "This kernel does not have the call.");
    CHECK(name_of(sys::FsType{6}).empty());
    CHECK(std::to_underlying(sys::error_of(0x123456789a)) == 0x123456789a);
    CHECK(has(sys::FatAttr{0x30}, sys::FatAttr::directory));
    CHECK_FALSE(has(sys::FatAttr{0x30}, sys::FatAttr::directory | sys::FatAttr::hidden));
}
