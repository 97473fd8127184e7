#include "lwip_stack.hpp"

#include <algorithm>
#include <utility>

#include <lwip/etharp.h>
#include <lwip/init.h>
#include <lwip/tcp.h>
#include <lwip/timeouts.h>
#include <netif/ethernet.h>

namespace lwip {
namespace {

constexpr ip4_addr_t own_address = IPADDR4_INIT_BYTES(10, 3, 4, 2);
constexpr ip4_addr_t peer_address = IPADDR4_INIT_BYTES(10, 3, 4, 1);
constexpr ip4_addr_t netmask = IPADDR4_INIT_BYTES(255, 255, 255, 0);

netif interface;
Transmit transmit_frame = nullptr;
pbuf* next_frame = nullptr;
std::uint32_t time_now = 0;
std::array<std::byte, 65'536> scratch;

err_t output(netif* /*interface*/, pbuf* frame) {
    const void* bytes = pbuf_get_contiguous(frame, scratch.data(), scratch.size(), frame->tot_len, 0);
    transmit_frame({static_cast<const std::byte*>(bytes), frame->tot_len});
    return ERR_OK;
}

} // namespace

extern "C" u32_t sys_now() {
    return time_now;
}

void start(const std::array<std::uint8_t, 6>& mac, Transmit transmit) {
    transmit_frame = transmit;
    lwip_init();
    netif_add(
        &interface, &own_address, &netmask, &peer_address, nullptr, [](netif*) -> err_t { return ERR_OK; },
        ethernet_input);
    std::ranges::copy(mac, interface.hwaddr);
    interface.hwaddr_len = ETH_HWADDR_LEN;
    interface.mtu = 1500;
    interface.flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_LINK_UP;
    interface.output = etharp_output;
    interface.linkoutput = output;
    netif_set_default(&interface);
    netif_set_up(&interface);
}

std::span<std::byte> frame_buffer() {
    if (next_frame == nullptr) {
        next_frame = pbuf_alloc(PBUF_RAW, PBUF_POOL_BUFSIZE, PBUF_POOL);
    }
    if (next_frame == nullptr) {
        return {};
    }
    return {static_cast<std::byte*>(next_frame->payload), next_frame->len};
}

void receive(std::size_t size) {
    next_frame->len = next_frame->tot_len = static_cast<u16_t>(size);
    ethernet_input(std::exchange(next_frame, nullptr), &interface);
}

void run_timers(std::uint32_t milliseconds) {
    time_now = milliseconds;
    sys_check_timeouts();
}

void Connection::connect(std::uint16_t port) {
    pcb_ = tcp_new();
    tcp_arg(pcb_, this);
    tcp_nagle_disable(pcb_);
    tcp_err(pcb_, [](void* self, err_t) { static_cast<Connection*>(self)->pcb_ = nullptr; });
    tcp_recv(pcb_, [](void* self, tcp_pcb*, pbuf* data, err_t) -> err_t {
        static_cast<Connection*>(self)->take(data);
        return ERR_OK;
    });
    tcp_connect(pcb_, &peer_address, port, nullptr);
}

void Connection::take(pbuf* data) {
    if (data != nullptr) {
        received_ += pbuf_copy_partial(data, scratch.data(), data->tot_len, 0);
        tcp_recved(pcb_, data->tot_len);
        pbuf_free(data);
    }
}

std::size_t Connection::write(std::span<const std::byte> data) {
    // Before the handshake has ended it would cut the data into segments of 536 bytes.
    if (has_ended() || pcb_->state != ESTABLISHED) {
        return 0;
    }
    auto size = static_cast<u16_t>(std::min<std::size_t>(data.size(), tcp_sndbuf(pcb_)));
    if (size < data.size()) {
        size -= size % tcp_mss(pcb_);
    }
    // A write is all or nothing, and the connections share their memory.
    while (size != 0 && tcp_write(pcb_, data.data(), size, TCP_WRITE_FLAG_COPY) != ERR_OK) {
        size = size / 2 / TCP_MSS * TCP_MSS;
    }
    return size;
}

void Connection::flush() {
    if (!has_ended()) {
        tcp_output(pcb_);
    }
}

} // namespace lwip
