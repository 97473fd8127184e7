// The workloads on lwIP, straight on the kernel's calls.

#include <algorithm>
#include <tuple>
#include <vector>

#include <r2/abi.hpp>

#include "lwip_stack.hpp"
#include "workload.hpp"

namespace {

struct Client {
    lwip::Connection connection;
    std::size_t written = 0;

    void step(const Workload& work) {
        const std::size_t size = work.buffer.size();
        const auto owed = [&] {
            return work.kind == Workload::Kind::upload ? size : connection.received() / size * size - written;
        };
        if (work.kind != Workload::Kind::download) {
            for (std::size_t count = 1; count != 0 && owed() != 0; written += count) {
                count = connection.write(work.buffer.first(std::min(owed(), size)));
            }
        }
        connection.flush();
    }
};

/// Returns whether there was any.
bool receive_frames() {
    int count = 0;
    for (; count != 64; ++count) {
        const auto frame = r2::abi::receive_poll(lwip::frame_buffer());
        if (!frame || frame->empty()) {
            break;
        }
        lwip::receive(frame->size());
    }
    return count != 0;
}

} // namespace

int main(int argc, char** argv) {
    const Workload work{std::span{argv, argv + argc}};
    if (!r2::abi::net_register()) {
        return 1;
    }
    lwip::start(r2::abi::net_status().value().mac,
                [](std::span<const std::byte> frame) { std::ignore = r2::abi::send_ethernet(frame); });
    std::vector<Client> clients(work.connections);
    for (Client& client : clients) {
        client.connection.connect(work.port);
    }
    while (!std::ranges::all_of(clients, &lwip::Connection::has_ended, &Client::connection)) {
        const bool has_received = receive_frames();
        lwip::run_timers(static_cast<std::uint32_t>(r2::abi::ticks()));
        for (Client& client : clients) {
            client.step(work);
        }
        if (!has_received) {
            r2::abi::sleep(1);
        }
    }
}
