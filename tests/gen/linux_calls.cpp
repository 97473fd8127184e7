// Built by test_linux.py. It names each expectation that fails, and ends through exit_group with 7.

#include <linux64/abi.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <source_location>

namespace {

namespace sys = linux64::abi;

void expect(bool holds, std::source_location where = std::source_location::current()) {
    if (!holds) std::fprintf(stderr, "line %u\n", where.line());
}

void pipes_and_epoll() {
    std::array<std::int32_t, 2> ends{};
    expect(sys::pipe2(ends, sys::OpenFlags::close_on_exec).has_value());
    const std::int32_t set = sys::epoll_create1({}).value();
    const sys::EpollEvent wanted{sys::EpollEvents::readable, 0x1122334455667788};
    expect(sys::epoll_ctl(set, sys::EpollOperation::add, ends[0], &wanted).has_value());
    expect(sys::epoll_ctl(set, sys::EpollOperation::add, ends[0], &wanted).error() == sys::Error::eexist);

    expect(sys::write(ends[1], std::as_bytes(std::span("abc", 3))) == 3U);
    std::array<sys::EpollEvent, 4> events{};
    const auto ready = sys::epoll_wait(set, events, 0).value();
    expect(ready.size() == 1 && ready[0].data == 0x1122334455667788U);
    expect(has(ready[0].events, sys::EpollEvents::readable));

    std::array<std::byte, 16> buffer{};
    const auto received = sys::read(ends[0], buffer).value();
    expect(received.size() == 3 && received[2] == std::byte{'c'});
    expect(sys::close(ends[0]).has_value());
    expect(sys::close(ends[0]).error() == sys::Error::ebadf);
}

void files_and_six_arguments() {
    const auto status = sys::stat("/proc/self/exe").value();
    struct stat theirs {};
    expect(::stat("/proc/self/exe", &theirs) == 0);
    expect(status.st_size == theirs.st_size && status.st_mtim.tv_nsec == theirs.st_mtim.tv_nsec);
    expect(sys::stat("/no/such/file").error() == sys::Error::enoent);
    // ENOTDIR is not in the spec.
    expect(sys::stat("/proc/self/exe/child").error() == sys::Error{20});

    const std::int32_t file = sys::openat(sys::at_fdcwd, "/proc/self/exe", {}, 0).value();
    const auto map = [file](std::int64_t offset) {
        return sys::mmap(nullptr, 4096, sys::Protection::read, sys::MapFlags::copy_on_write, file, offset);
    };
    void* page = map(0).value();
    expect(std::string_view(static_cast<const char*>(page), 4) == "\177ELF");
    expect(sys::unsafe_munmap(page, 4096).has_value());
    expect(map(1).error() == sys::Error::einval);
}

} // namespace

int main() {
    pipes_and_epoll();
    files_and_six_arguments();
    expect(sys::getpid() == ::getpid());
    const std::time_t before = std::time(nullptr);
    expect(sys::clock_gettime(sys::ClockId::realtime).value().tv_sec >= before);
    expect(sys::nanosleep({0, 1}).has_value());
    expect(sys::nanosleep({0, -1}).error() == sys::Error::einval);
    std::array<char, 1> tiny{};
    expect(sys::getcwd(tiny).error() == sys::Error::erange);
    sys::exit_group(7);
}
