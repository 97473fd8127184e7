#include <catch2/catch.hpp>

#include <array>
#include <string>
#include <vector>

#include "../../../runtime/start/arguments.hpp"

namespace {

using Words = std::vector<std::string>;

/// The top of a kernel's stack, holding the command line "app one".
struct alignas(4096) Stack {
    std::array<char, 4096 - 40> unused{};
    std::uint64_t argc = 2;
    std::array<const char*, 3> argv{text.data(), text.data() + 4, nullptr};
    std::array<char, 8> text{'a', 'p', 'p', 0, 'o', 'n', 'e', 0};

    Words arguments() {
        const auto frame = r2::detail::kernel_frame(reinterpret_cast<const std::byte*>(&argc));
        std::vector<char*> copy(frame.size() / sizeof(char*));
        const auto found = r2::detail::copy_arguments(frame, copy.data());
        text.fill('?');
        return {found.begin(), found.end()};
    }
};

} // namespace

TEST_CASE("arguments outlive the kernel's stack") {
    CHECK(Stack().arguments() == Words{"app", "one"});
}

TEST_CASE("a bare stack top is not read") {
    const auto stack = std::make_unique<Stack>();
    const auto frame = r2::detail::kernel_frame(reinterpret_cast<const std::byte*>(stack.get() + 1));
    CHECK(frame.empty());
    CHECK(r2::detail::copy_arguments(frame, nullptr).empty());
}

TEST_CASE("a stale frame gives no arguments") {
    Stack stack;
    SECTION("a wrong count") {
        stack.argc = GENERATE(0U, 1U, 3U, 4U, 1000U, ~std::uint64_t{0}, ~std::uint64_t{1});
    }
    SECTION("a pointer elsewhere") {
        stack.argv[1] = GENERATE(as<const char*>{}, nullptr, "elsewhere");
    }
    SECTION("a pointer into the pointers") {
        stack.argv[1] = reinterpret_cast<const char*>(stack.argv.data());
    }
    SECTION("a string without an end") {
        stack.text.back() = 'x';
    }
    CHECK(stack.arguments().empty());
}
