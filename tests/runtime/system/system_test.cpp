// Run by test_system.py, which supplies the floppy. Level 1 allows seven launches a boot, hence the tags.

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdio>
#include <numeric>
#include <r2/abi.hpp>
#include <r2/mailbox.hpp>
#include <r2/process.hpp>
#include <r2/system.hpp>
#include <r2/task.hpp>
#include <ranges>

namespace process = r2::process;
using namespace std::chrono_literals;
using process::Ending;
using process::Error;

namespace {

template <typename T>
std::error_code error_of(const r2::Result<T>& result) {
    return result ? std::error_code() : result.error();
}

std::error_code refusal(std::string_view program, const std::vector<std::string>& arguments = {"exit"}) {
    return error_of(process::start(program, arguments));
}

std::string text_of(const process::Message& message) {
    return {reinterpret_cast<const char*>(message.data()), message.size()};
}

std::vector<std::string> drain(process::Mailbox& mailbox) {
    std::vector<std::string> texts;
    while (const auto message = mailbox.try_receive()) {
        texts.push_back(text_of(*message));
    }
    return texts;
}

r2::task<> send_later(std::string address) {
    co_await r2::sleep_for(20ms);
    process::send(address, "late").value();
}

r2::task<std::string> receive_from_other_task(process::Mailbox& mailbox) {
    auto sender = r2::spawn(send_later(mailbox.address()));
    co_return text_of(co_await mailbox.receive());
}

} // namespace

TEST_CASE("system information", "[common]") {
    const auto info = r2::system::info().value();
    CHECK(info.host_name == "rourex");
    CHECK(info.user == "root");
    CHECK(info.directory == "/");
    CHECK(info.kernel_version == "v0.11.4");
    CHECK(info.abi_level == r2::abi::level());

    const r2::system::Address address{10, 3, 4, 2};
    CHECK(r2::system::set_address(address));
    CHECK(r2::system::info().value().address == address);
}

TEST_CASE("the user is set, or the call fails", "[common]") {
    for (const char* name : {"", "two words", "a_name_of_thirty_two_characters_"}) {
        CHECK(error_of(r2::system::set_user(name)) == std::errc::invalid_argument);
    }
    const bool can = r2::abi::level() == 3;
    CHECK(r2::system::set_user("guest").has_value() == can);
    CHECK(r2::system::info().value().user == (can ? "guest" : "root"));
}

TEST_CASE("the list holds the kernel's tasks and this program", "[common][solo]") {
    const auto tasks = process::list().value();
    CHECK(tasks.front().is_kernel);
    CHECK(tasks.front().id == 0U);

    r2::Clock::block_for(200ms); // Level 1 may now list the caller as blocked.
    const auto me = process::self().value();
    CHECK(me.name == "SYSTEM_T.ELF");
    CHECK(me.state == process::State::running);
    CHECK(process::name_of(me.state) == "running");
    CHECK(std::ranges::count(tasks, me.id, &process::Info::id) == 1);
}

TEST_CASE("what cannot be started safely is refused", "[common]") {
    CHECK(refusal("NONE") == std::errc::no_such_file_or_directory);
    CHECK(refusal("TEXT") == Error::not_executable);
    CHECK(refusal("CUT") == Error::not_executable);
    CHECK(refusal("WIDE") == Error::not_executable);
    CHECK(refusal("QUIET", {"two words"}) == Error::bad_arguments);
    CHECK(refusal("QUIET", {""}) == Error::bad_arguments);
    CHECK(refusal("QUIET", std::vector<std::string>(8, "x")) == Error::bad_arguments);
    CHECK(refusal("QUIET", {std::string(123, 'x')}) == Error::bad_arguments);

    const int level = r2::abi::level();
    CHECK(refusal("LARGE") == (level == 2 ? Error::too_large_for_loader : std::error_code()));
    CHECK(refusal("SUB/QUIET") == (level < 3 ? Error::out_of_loaders_reach : std::error_code()));
}

TEST_CASE("a program that was linked without the SDK is started", "[bare]") {
    CHECK(process::run("BARE") == Ending::exited);
}

TEST_CASE("starting a program leaves the caller intact", "[common]") {
    // With this test's own code, it covers every place where level 1 stages a file.
    std::vector<std::uint32_t> numbers(200'000);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (int launch = 0; launch < 3; ++launch) {
        const auto child = process::start("quiet", {"exit"}).value();
        CHECK(r2::run(child.wait()) == Ending::exited);
    }
    CHECK(std::ranges::equal(numbers, std::views::iota(0U, 200'000U)));
}

TEST_CASE("a program that is run gets its arguments and keeps its registers", "[common]") {
    auto mailbox = process::Mailbox::create().value();
    CHECK(process::run("/mnt/fat/CHILD.ELF", {mailbox.address(), "b", "c"}) == Ending::exited);
    CHECK(drain(mailbox) == std::vector<std::string>{"CHILD.ELF", mailbox.address(), "b", "c", "sound"});
}

TEST_CASE("a running program can be looked at and killed, level allowing", "[common]") {
    const auto child = process::start("QUIET", {"stay"}).value();
    CHECK(child.poll().value() == std::nullopt);
    CHECK(error_of(process::kill(0)) == Error::kernel_task);
    if (r2::abi::level() == 3) {
        CHECK(process::command_line(child.id()) == "QUIET stay");
        CHECK(error_of(process::command_line(9999)) == Error::no_such_process);
    } else {
        CHECK(error_of(process::command_line(child.id())) == r2::abi::Error::invalid_syscall);
        CHECK(r2::system::power_off() == r2::abi::Error::invalid_syscall);
        CHECK(r2::system::restart() == r2::abi::Error::invalid_syscall);
    }
    if (r2::abi::level() == 1) {
        CHECK(error_of(child.kill()) == r2::abi::Error::invalid_syscall);
        return;
    }
    CHECK(child.kill());
    CHECK(r2::run(child.wait()) == Ending::exited);
    CHECK(error_of(child.kill()) == Error::no_such_process);
}

TEST_CASE("a mailbox keeps messages whole and in order", "[common]") {
    auto mailbox = process::Mailbox::create().value();
    const std::string address = mailbox.address();
    for (std::size_t round = 0; round < 3; ++round) {
        std::vector<std::string> texts;
        while (texts.size() < process::Mailbox::capacity) {
            CHECK(process::send(address, texts.emplace_back(texts.size() * 512 / 15, 'm')));
        }
        CHECK(error_of(process::send(address, "more")) == std::errc::no_buffer_space);
        CHECK(drain(mailbox) == texts);
    }
    CHECK(error_of(process::send(address, std::string(513, 'm'))) == std::errc::message_size);
    CHECK(r2::run(receive_from_other_task(mailbox)) == "late");

    mailbox = process::Mailbox::create().value();
    CHECK(error_of(process::send(address, "gone")) == std::errc::connection_refused);
    for (const char* wrong :
         {"", "c00008", "c00008-", "0-2", "600000-2", "fffff8-2", "c00008-0", "c00008-2x"}) {
        CHECK(error_of(process::send(wrong, "x")) == std::errc::invalid_argument);
    }
}

TEST_CASE("level 1 refuses the launch that would lose its arguments", "[exhaust]") {
    for (int launch = 2; launch <= 8; ++launch) {
        if (launch >= 7) {
            CHECK(refusal("LARGE") == Error::too_large_for_loader);
        }
        REQUIRE(process::run("QUIET", {"exit"}) == Ending::exited);
    }
    CHECK(refusal("QUIET") == Error::launches_exhausted);
}

TEST_CASE("a crash is told from an exit", "[crash]") {
    CHECK(process::run("QUIET", {"crash"}) == Ending::crashed);
    CHECK(r2::run(process::start("QUIET", {"crash"}).value().wait()) == Ending::crashed);
}

TEST_CASE("ids above 255 are listed whole", "[many]") {
    process::Id id = 0;
    while (id < 256) {
        REQUIRE((id == 0 || process::kill(id)));
        id = process::start("QUIET", {"stay"}).value().id();
        r2::Clock::block_for(1ms);
    }
    const auto tasks = process::list().value();
    CHECK(std::ranges::count(tasks, id, &process::Info::id) == 1);
    CHECK(process::Child(id).poll().value() == std::nullopt);
}

TEST_CASE("turning the machine off flushes output", "[power]") {
    std::printf("unfinished line");
    FAIL(r2::system::power_off().message());
}
