// Echoes one connection on port 7 until its peer closes.

#include <array>

#include <r2/net/stack.hpp>
#include <r2/task.hpp>

int main() {
    const auto stack = r2::net::open({.address = {10, 3, 4, 2}});
    auto stream = r2::run(stack.value().listen(7).value().accept()).value();
    static std::array<std::byte, 10'000> buffer;
    while (const std::size_t count = r2::run(stream.read(buffer)).value()) {
        r2::run(stream.write(std::span{buffer}.first(count))).value();
    }
}
