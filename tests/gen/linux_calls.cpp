// The binding generated from the Linux example, against the host's kernel.

#include <catch2/catch.hpp>
#include <linux64/abi.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <ctime>

namespace sys = linux64::abi;

TEST_CASE("a packed epoll_event makes the round trip") {
    std::array<std::int32_t, 2> ends{};
    REQUIRE(sys::pipe2(ends, sys::OpenFlags::close_on_exec));
    const std::int32_t set = sys::epoll_create1({}).value();
    const sys::EpollEvent wanted{.events = sys::EpollEvents::readable, .data = 0x1122334455667788};
    REQUIRE(sys::epoll_ctl(set, sys::EpollOperation::add, ends[0], &wanted));
    CHECK(sys::epoll_ctl(set, sys::EpollOperation::add, ends[0], &wanted).error() == sys::Error::eexist);

    CHECK(sys::write(ends[1], std::as_bytes(std::span("abc", 3))).value() == 3);
    std::array<sys::EpollEvent, 4> events{};
    const auto ready = sys::epoll_wait(set, events, 0).value();
    REQUIRE(ready.size() == 1);
    CHECK(ready[0].data.get() == 0x1122334455667788U);
    CHECK(has(ready[0].events, sys::EpollEvents::readable));

    std::array<std::byte, 16> buffer{};
    const auto received = sys::read(ends[0], buffer).value();
    REQUIRE(received.size() == 3);
    CHECK(received[2] == std::byte{'c'});
    CHECK(sys::close(ends[0]));
    CHECK(sys::close(ends[0]).error() == sys::Error::ebadf);
}

TEST_CASE("stat agrees with the C library") {
    const auto ours = sys::stat("/proc/self/exe").value();
    struct stat theirs{};
    REQUIRE(::stat("/proc/self/exe", &theirs) == 0);
    CHECK(ours.st_size == theirs.st_size);
    CHECK(ours.st_mtim.tv_nsec == theirs.st_mtim.tv_nsec);
}

TEST_CASE("a negative result is an error, listed or not") {
    CHECK(sys::stat("/no/such/file").error() == sys::Error::enoent);
    CHECK(sys::stat("/proc/self/exe/child").error() == sys::Error{ENOTDIR});
    CHECK(sys::nanosleep({.tv_sec = 0, .tv_nsec = -1}).error() == sys::Error::einval);
    std::array<char, 1> tiny{};
    CHECK(sys::getcwd(tiny).error() == sys::Error::erange);
}

TEST_CASE("all six arguments arrive") {
    const std::int32_t file = sys::openat(sys::at_fdcwd, "/proc/self/exe", {}, 0).value();
    const auto map = [file](std::int64_t offset) {
        return sys::mmap(nullptr, 4096, sys::Protection::read, sys::MapFlags::copy_on_write, file, offset);
    };
    const void* page = map(0).value();
    CHECK(std::string_view(static_cast<const char*>(page), 4) == "\177ELF");
    CHECK(sys::unsafe_munmap(page, 4096));
    CHECK(map(1).error() == sys::Error::einval);
}

TEST_CASE("plain values and outputs are returned") {
    CHECK(sys::getpid() == ::getpid());
    const std::time_t before = std::time(nullptr);
    CHECK(sys::clock_gettime(sys::ClockId::realtime).value().tv_sec >= before);
}
