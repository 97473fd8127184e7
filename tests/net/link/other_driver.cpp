// Stands in for the system's network driver: registers, stores its settings and answers ARP. With an
// argument, it is a server that binds a port and never answers.
//
// It runs beside a program under test, so it is built without SSE registers and calls no library.

#include <array>
#include <cstddef>
#include <tuple>

#include <r2/abi.hpp>

namespace {

namespace abi = r2::abi;
using Frame = std::array<std::byte, abi::receive_buffer_size>;

constexpr std::array<std::uint8_t, 4> own_address{10, 3, 4, 2};
constexpr std::array<std::uint8_t, 4> host_address{10, 3, 4, 1};
constexpr std::uint16_t server_port = 8001;
constexpr std::size_t arp_frame_size = 42;

constinit Frame request{};
constinit Frame reply{};

// The volatile keeps the compiler from calling memcpy.
void put(std::size_t at, const auto* from, std::size_t size) {
    for (volatile std::byte& to : std::span(reply).subspan(at, size)) {
        to = static_cast<std::byte>(*from++);
    }
}

bool holds(std::size_t at, std::initializer_list<std::uint8_t> bytes) {
    for (const std::uint8_t byte : bytes) {
        if (request[at++] != std::byte{byte}) {
            return false;
        }
    }
    return true;
}

void answer_arp(const std::array<std::uint8_t, 6>& mac) {
    if (!holds(12, {8, 6, 0, 1, 8, 0, 6, 4, 0, 1}) || !holds(38, {10, 3, 4, 2})) {
        return;
    }
    put(0, &request[6], 6);
    put(6, mac.data(), 6);
    put(12, &request[12], 9);
    reply[21] = std::byte{2};
    put(22, mac.data(), 6);
    put(28, own_address.data(), 4);
    put(32, &request[22], 10);
    std::ignore = abi::send_ethernet(std::span(reply).first(arp_frame_size));
}

} // namespace

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        std::ignore = abi::net_bind_port(server_port);
        while (true) {
            std::ignore = abi::receive_wait(request);
        }
    }
    static constinit abi::SysInfo info = [] {
        abi::SysInfo with_address{};
        with_address.ip_addr = own_address;
        return with_address;
    }();
    static constinit abi::NetConfig config{
        own_address, {255, 255, 255, 0}, host_address, host_address, {}, {}, abi::NetSource::manual, 0};
    if (!abi::net_register() || (abi::has_net_config() && !abi::net_config_set(config)) ||
        !abi::sysinfo_set_ip(info)) {
        abi::exit(1);
    }
    const auto mac = abi::net_status()->mac;
    while (true) {
        if (const auto frame = abi::receive_wait(request); frame && frame->size() >= arp_frame_size) {
            answer_arp(mac);
        }
    }
}
