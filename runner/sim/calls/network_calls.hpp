#pragma once

#include "sim/calls/call_group.hpp"
#include "sim/net/packet_builder.hpp"

namespace r2run::sim {

class NetworkCalls : public CallGroup {
public:
    using CallGroup::CallGroup;

    Result<void> net_register() override { return network().register_driver(caller().slot); }
    Result<void> net_bind_port(std::uint16_t port) override { return network().bind(caller().slot, port); }
    Result<void> net_unbind_port(std::uint16_t port) override {
        return network().unbind(caller().slot, port);
    }

    Result<void> send_ethernet(UserAddress frame) override {
        const auto prefix = buffer_at(frame, sizing_prefix);
        const auto whole = prefix ? buffer_at(frame, sent_size(*prefix)) : prefix;
        if (!whole) {
            return fail(whole.error());
        }
        return whole->empty() ? Result<void>() : network().send(caller().slot, *whole);
    }

    Result<void> send_slip(UserAddress packet) override {
        const auto header = buffer_at(packet, sizeof(abi::Ipv4Header));
        const auto whole = header ? buffer_at(packet, peek<abi::Ipv4Header>(*header).total_length) : header;
        if (!whole) {
            return fail(whole.error());
        }
        system().serial.write_slip(*whole);
        return {};
    }

    Result<Word> receive_poll(std::span<std::byte> frame) override {
        return network().receive(caller(), frame);
    }

    /// Delivers nothing if it has to wait: the program must call again.
    Result<Word> receive_wait(std::span<std::byte> frame) override {
        const std::size_t size = network().receive(caller(), frame);
        if (size == 0) {
            system().scheduler.block(std::nullopt);
        }
        return size;
    }

    Result<void> send_message(std::uint64_t slot, std::span<const std::byte> /*payload*/) override {
        network().send_message(slot);
        return {};
    }

    Result<void> new_packet_ipv4(UserAddress packet) override {
        return buffer_at(packet, 0) ? build_ipv4_reply(system().memory, packet.value)
                                    : fail(Error::invalid_input);
    }

    Result<void> new_packet_icmp(std::span<std::byte> packet) override {
        build_echo_reply(packet);
        return {};
    }

    Result<void> new_packet_tcp(UserAddress packet) override {
        if (!buffer_at(packet, 0)) {
            return fail(Error::invalid_input);
        }
        build_tcp_segment(system().memory, packet.value);
        return {};
    }

    Result<void> net_status(abi::NetStatus& status) override {
        status = {};
        status.mac = network().config().mac;
        status.ip = network().config().ip;
        status.drv_active = network().driver() ? 1 : 0;
        for (const auto& binding : network().bindings()) {
            status.ports.at(status.n_ports++) = binding.port;
        }
        return {};
    }

    Result<void> net_ports(abi::NetPortTable& table) override {
        const auto driver = network().driver();
        table = {};
        table.driver_pid = driver ? system().scheduler.in_slot(*driver)->pid : abi::no_driver;
        for (const auto& [port, slot] : network().bindings()) {
            const Process& owner = *system().scheduler.in_slot(slot);
            abi::NetPortBinding& binding = table.bindings.at(table.n_ports++);
            binding.port = port;
            binding.pid = owner.pid;
            put_text(binding.name, owner.name);
        }
        return {};
    }

    Result<void> net_stats(abi::NetStats& stats) override {
        stats = network().totals();
        stats.timestamp_ms = static_cast<std::uint64_t>(system().ticker.uptime().count());
        return {};
    }

    Result<void> net_config_read(abi::NetConfig& config) override {
        config = network().config();
        return {};
    }

    Result<void> net_config_set(const abi::NetConfig& config) override {
        if (network().driver() != caller().slot) {
            return fail(Error::invalid_input);
        }
        const MacAddress mac = network().config().mac;
        network().config() = config;
        network().config().mac = mac;
        return {};
    }

    Result<void> tunnel_query() override { return {}; }
    Result<void> tunnel_detach() override { return network().tunnel().detach(caller().slot); }
    Result<void> tunnel_release_probe() override { return network().tunnel().release_probe(caller().slot); }

    Result<void> tunnel_attach(const abi::TunnelConfig& config) override {
        return network().tunnel().attach(caller().slot, config);
    }

    Result<void> tunnel_claim_probe(abi::TunnelProbe& probe) override {
        return network().tunnel().claim_probe(caller().slot, probe);
    }

    Result<void> tunnel_inject(std::span<const std::byte> frame) override {
        constexpr std::size_t shortest = ethernet_header_size + sizeof(abi::Ipv4Header);
        if (frame.size() < shortest || frame.size() > ethernet_header_size + Tunnel::largest_mtu) {
            return fail(Error::invalid_input);
        }
        return network().inject(caller().slot, frame);
    }

private:
    [[nodiscard]] Router& network() const { return system().network; }
};

} // namespace r2run::sim
