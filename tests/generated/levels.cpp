// The binding on each level of the simulator, and on the real kernel.

#include <catch2/catch.hpp>
#include <r2/abi.hpp>

#include <algorithm>

namespace sys = r2::abi;

namespace {

/// Level 1 skips a call's work when a lock is held.
template <class Call>
auto retried(Call call) {
    auto result = call();
    for (int tries = 0; !result && tries < 100'000; ++tries)
        result = call();
    return result;
}

} // namespace

TEST_CASE("the probes agree with the level") {
    const int level = sys::level();
    CHECK(sys::has_ranged_read() == (level >= 2));
    CHECK(sys::has_ranged_write() == (level >= 2));
    CHECK(sys::has_heap_pointers() == (level >= 2));
    for (const auto has :
         {sys::has_indexed_blit, sys::has_capture, sys::has_scaled_capture, sys::has_net_config,
          sys::has_power, sys::has_fs_stat, sys::has_command_line, sys::has_desktop_relaunch,
          sys::has_heap_contains, sys::has_tunnel, sys::has_net_stats}) {
        CHECK(has() == (level >= 3));
    }
}

TEST_CASE("a call that the kernel lacks is an error, not 255 bytes") {
    std::array<std::byte, 1024> buffer{};
    const auto missing = sys::level() >= 2 ? sys::Error::failed : sys::Error::invalid_syscall;
    CHECK(sys::read_file_at("/mnt/fat/NONE.TXT", buffer, 0).error() == missing);
    if (sys::level() < 3) {
        CHECK(sys::audio_queued().error() == sys::Error::invalid_syscall);
        CHECK(sys::net_unbind_port(80).error() == sys::Error::invalid_syscall);
        CHECK(sys::mem_info2().error() == sys::Error::invalid_syscall);
    }
}

TEST_CASE("task records read right at either size") {
    std::array<sys::TaskInfo, sys::max_tasks + 1> room{};
    std::ranges::fill(std::as_writable_bytes(std::span(room)), std::byte{0xee});
    const auto tasks =
        retried([&] { return sys::list_tasks(std::span(room).first(sys::max_tasks)); }).value();

    REQUIRE(tasks.size() >= 3);
    for (const sys::TaskInfo& task : tasks) {
        CHECK_FALSE(name_of(task.mode).empty());
        CHECK_FALSE(name_of(task.status).empty());
        CHECK_FALSE(task.name_view().empty());
        CHECK((sys::level() > 1 || task.rip == 0U));
    }
    const auto self = std::ranges::find(tasks, sys::TaskStatus::running, &sys::TaskInfo::status);
    REQUIRE(self != tasks.end());
    CHECK(self->mode == sys::TaskMode::user);
    CHECK(room.back().id == 0xee);
}

TEST_CASE("a frame on the kernel's heap is never answered with 252 bytes") {
    void* block = sys::malloc(sys::receive_buffer_size).value();
    const auto received =
        sys::receive_poll(std::span(static_cast<std::byte*>(block), sys::receive_buffer_size));
    if (sys::level() == 1) {
        CHECK(received.error() == sys::Error::invalid_input);
    } else {
        CHECK(received.value().empty());
    }
    sys::unsafe_free(block);
}

TEST_CASE("text fields hold the kernel's text") {
    CHECK(retried(sys::sysinfo_read).value().system_user_view() == "root");
    std::array<sys::MountInfo, sys::max_mounts> room{};
    const auto mounts = retried([&] { return sys::list_mounts(room); }).value();
    const auto floppy = std::ranges::find(mounts, sys::FsType::fat12, &sys::MountInfo::fs_type);
    REQUIRE(floppy != mounts.end());
    CHECK(floppy->path_view() == "/mnt/fat");
}
