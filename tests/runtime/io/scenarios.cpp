// The r2 side of test_io_programs.py, which names a scenario as the argument.

#include <r2/io.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

#include <array>
#include <string_view>

using namespace std::chrono_literals;
using namespace r2::io;

namespace {

/// Sends 256 bytes back, each inverted.
r2::task<> invert(SerialPort& port) {
    std::array<std::byte, 50> buffer{};
    const auto early = co_await r2::with_timeout(30ms, port.read(buffer));
    r2::println("early={} second={}", early.has_value(), SerialPort::open().has_value());
    port.write("<ready>").value();
    for (std::size_t total = 0; total < 256;) {
        const std::size_t count = co_await port.read(buffer);
        for (std::byte& byte : buffer) {
            byte = ~byte;
        }
        port.write(std::span(buffer).first(count)).value();
        total += count;
    }
}

/// The UART's scratch register is the last of its second group of four.
void scratch_register() {
    write_port(Port{0x3ff}, 0xa5);
    r2::println("{:x} unaligned={}", read_port(Port{0x3fc}).value() >> 24U,
                read_port(Port{0x3fd}).has_value());
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view scenario = argc > 1 ? argv[1] : "";
    if (scenario == "serial") {
        auto port = SerialPort::open().value();
        r2::run(invert(port));
    } else if (scenario == "ports") {
        scratch_register();
    } else {
        return 2;
    }
}
