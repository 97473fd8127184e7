// The parts of the standard library that rest on the system layer.

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <cwchar>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <r2/abi.hpp>
#include <r2/clock.hpp>
#include <r2/print.hpp>
#include <r2/random.hpp>

namespace chrono = std::chrono;
using namespace std::chrono_literals;

struct Unprintable {};

template <>
struct fmt::formatter<Unprintable> : formatter<int> {
    static auto format(Unprintable /*value*/, format_context& /*context*/) -> format_context::iterator {
        throw std::domain_error("no");
    }
};

TEST_CASE("the steady clocks are the kernel's ticks") {
    const auto before = static_cast<long>(r2::abi::ticks());
    const auto own = r2::Clock::now().time_since_epoch();
    const auto standard = chrono::steady_clock::now().time_since_epoch();
    const auto after = static_cast<long>(r2::abi::ticks());
    CHECK((before <= own.count() && own <= standard && standard <= chrono::milliseconds(after)));
    CHECK(r2::Clock::resolution() == (r2::abi::level() == 1 ? 10ms : 1ms));
}

TEST_CASE("scanf reads the hexadecimal floats that printf writes") {
    std::array<double, 4> values{};
    int used = 0;
    // NOLINTNEXTLINE(cert-err34-c)
    CHECK(std::sscanf("0x1.8p1 -0X0.Ep-02 0x1e 1e2 rest", "%lf %la %lg %lf%n", values.data(), &values[1],
                      &values[2], &values[3], &used) == 4);
    CHECK(values == std::array{3.0, -0x0.Ep-2, 30.0, 100.0});
    CHECK(used == 27);
    CHECK((std::swscanf(L"0xa.8p0", L"%lf", values.data()) == 1 && values[0] == 10.5));
}

TEST_CASE("the system clock shows the second that the RTC shows, and does not run backwards") {
    const auto rtc_now = [] {
        auto rtc = r2::abi::rtc_read().value();
        for (auto again = rtc; std::memcmp(&(again = r2::abi::rtc_read().value()), &rtc, sizeof rtc) != 0;) {
            rtc = again;
        }
        std::tm parts{};
        parts.tm_year = rtc.year - 1900;
        parts.tm_mon = rtc.month - 1;
        parts.tm_mday = rtc.day;
        parts.tm_hour = rtc.hours;
        parts.tm_min = rtc.minutes;
        parts.tm_sec = rtc.seconds;
        return std::mktime(&parts);
    };
    const std::time_t before = rtc_now();
    const auto now = chrono::system_clock::now();
    const std::time_t seconds = std::time(nullptr);
    CHECK(chrono::system_clock::to_time_t(now) >= before - 1);
    CHECK(chrono::system_clock::to_time_t(now) <= seconds);
    CHECK(seconds <= rtc_now() + 1);
}

TEST_CASE("no way of sleeping ends early") {
    const auto slept = [](auto sleep) {
        const auto start = r2::Clock::now();
        sleep();
        return r2::Clock::now() - start;
    };
    CHECK(slept([] { std::this_thread::sleep_for(25ms); }) > 25ms);
    CHECK(slept([] { usleep(1); }) > 1ms);
    CHECK(slept([] { r2::Clock::block_for(15ms); }) > 15ms);
    const auto deadline = r2::Clock::now() + 35ms;
    r2::Clock::block_until(deadline);
    CHECK(r2::Clock::now() >= deadline);

    const timespec faulty{.tv_sec = 0, .tv_nsec = 1'000'000'000};
    CHECK(nanosleep(&faulty, nullptr) == -1);
}

TEST_CASE("seeds do not repeat, and entropy is real or refused") {
    std::set<std::uint64_t> seen;
    for (int round = 0; round < 20; ++round) {
        seen.insert(r2::random_seed());
        std::random_device device;
        seen.insert(std::uint64_t{device()} << 32 | device());
    }
    CHECK(seen.size() == 40);

    std::array<char, 21> bytes{};
    if (__builtin_cpu_supports("rdrnd")) {
        CHECK(getentropy(bytes.data(), 20) == 0);
        CHECK(std::count(bytes.begin(), bytes.end(), 0) < 10);
        CHECK(bytes.back() == 0);
    } else {
        CHECK(getentropy(bytes.data(), 20) == -1);
        CHECK(errno == ENOSYS);
    }
}

TEST_CASE("regex, charconv, random and wide streams give a desktop's results") {
    std::cmatch match;
    REQUIRE(std::regex_search("port=8080;", match, std::regex(R"((\w+)=(\d+))")));
    CHECK(match[2] == "8080");

    std::array<char, 32> text{};
    CHECK(std::string_view(text.data(), std::to_chars(text.begin(), text.end(), 0.1 + 0.2).ptr) ==
          "0.30000000000000004");

    std::mt19937 engine;
    engine.discard(9999);
    CHECK(engine() == 4'123'659'995); // [rand.predef]

    std::wostringstream wide;
    wide << 12 << L' ' << 1.5;
    CHECK(wide.str() == L"12 1.5");
}

TEST_CASE("fmt::format is whole: it throws, and honours a locale") {
    struct Dots : std::numpunct<char> {
        char do_thousands_sep() const override { return '.'; }
        char do_decimal_point() const override { return ','; }
        std::string do_grouping() const override { return "\3"; }
    };
    CHECK(fmt::format("{:>6.2f}|{:L}", 3.14159, 1234567) == "  3.14|1234567");
    CHECK(fmt::format(std::locale(std::locale(), new Dots), "{:L} {:L}", 1234567, 0.5) == "1.234.567 0,5");
    CHECK_THROWS_AS(fmt::format(fmt::runtime("{:d}"), "text"), fmt::format_error);
    CHECK(fmt::format("{:>16}", std::make_error_code(std::errc::is_a_directory)) == "  Is a directory");
}

TEST_CASE("error enums, durations and ranges can be formatted") {
    CHECK(fmt::format("{}", r2::abi::Error::unchanged) == "Nothing has changed.");
    CHECK(fmt::format("{} {:%F}", 15ms, chrono::system_clock::from_time_t(86'400)) == "15ms 1970-01-02");
    CHECK(fmt::format("{}", std::set{1.5, 2.0}) == "{1.5, 2}");
}

TEST_CASE("an exception from a formatter passes through r2::print") {
    CHECK_THROWS_AS(r2::print("{}", Unprintable()), std::domain_error);
}

TEST_CASE("a signal handler runs") {
    static volatile std::sig_atomic_t received = 0;
    std::signal(SIGTERM, [](int signal) { received = signal; });
    CHECK(std::raise(SIGTERM) == 0);
    CHECK(received == SIGTERM);
}

TEST_CASE("descriptors that are not open are refused") {
    char byte = 0;
    for (const int number : {-1, 3, 255, 256, 1 << 30}) {
        CHECK((read(number, &byte, 1) == -1 && errno == EBADF));
        CHECK((write(number, &byte, 1) == -1 && errno == EBADF));
        CHECK((close(number) == -1 && errno == EBADF));
    }
    CHECK(isatty(STDOUT_FILENO) == 1);
    CHECK((lseek(STDOUT_FILENO, 0, SEEK_SET) == -1 && errno == ESPIPE));
}
