// Repeats one kind of call, for the host to time: bench_sim_program KIND COUNT.

#include <array>
#include <cstddef>
#include <cstdlib>
#include <string_view>

#include <r2/abi.hpp>

namespace {

namespace abi = r2::abi;

/// An IPv4 frame from 0.0.0.0 to itself, which the kernel loops back.
bool echo_frame() {
    static std::array<std::byte, abi::receive_buffer_size> frame;
    frame[12] = std::byte{0x08};
    frame[14] = std::byte{0x45};
    frame[16] = std::byte{1500 / 256};
    frame[17] = std::byte{1500 % 256};
    const auto sent = std::span(frame).first(1514);
    return abi::send_ethernet(sent) && abi::receive_poll(frame).value_or(sent.first(0)).size() == sent.size();
}

bool append_sector(std::size_t index) {
    static const std::array<std::byte, abi::sector_size> sector{};
    return abi::write_file_at("/mnt/tmp/LOG", sector, index * sector.size()) == sector.size();
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        return 2;
    }
    const std::string_view kind = argv[1];
    const std::size_t count = std::strtoul(argv[2], nullptr, 10);
    bool good = kind != "frames" || abi::net_register();
    for (std::size_t i = 0; good && i < count; ++i) {
        if (kind == "calls") {
            good = abi::ticks() > 0;
        } else if (kind == "frames") {
            good = echo_frame();
        } else {
            good = append_sector(i);
        }
    }
    return good ? 0 : 1;
}
