#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/abi.hpp"
#include "sim/machine/scheduler.hpp"
#include "sim/net/card.hpp"
#include "sim/net/frame.hpp"
#include "sim/net/tunnel.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// Moves frames between the card and the processes' queues. TCP for a bound port goes to the port's owner,
/// and all else to the driver. Both are known by their slots, so a role that is not released is inherited.
class Router {
public:
    struct Binding {
        std::uint16_t port;
        std::size_t slot;
    };

    /// Without a cable the machine has no card.
    Router(const Profile& profile, Scheduler& scheduler, std::optional<int> cable);

    [[nodiscard]] abi::NetConfig& config() { return config_; }
    [[nodiscard]] Tunnel& tunnel() { return tunnel_; }
    [[nodiscard]] std::optional<std::size_t> driver() const { return driver_; }
    [[nodiscard]] std::span<const Binding> bindings() const { return bindings_; }
    [[nodiscard]] abi::NetStats totals() const { return card_ ? card_->totals() : abi::NetStats{}; }

    /// Whether poll() has to run at every tick.
    [[nodiscard]] bool is_listening() const { return card_ && card_->is_started(); }

    /// Throws KernelFailure where the kernel would wait for ever for a missing card.
    Result<void> register_driver(std::size_t slot);
    Result<void> bind(std::size_t slot, std::uint16_t port);
    Result<void> unbind(std::size_t slot, std::uint16_t port);

    /// Gives up what this level gives up when a program ends.
    void release(std::size_t slot);

    Result<void> send(std::size_t slot, Frame frame);
    Result<void> inject(std::size_t slot, Frame frame);
    void send_message(std::uint64_t slot);

    /// Returns the length of the oldest message, or 0 if there is none.
    std::size_t receive(Process& process, std::span<std::byte> buffer) const;

    /// Takes frames from the card for this many ticks, which is more than one if the host was busy.
    void poll(Tick ticks);

private:
    /// A frame from the card that has found no room yet.
    struct Held {
        Bytes frame;
        int attempts = 0;
    };

    [[nodiscard]] bool is_local(const IpAddress& address) const;
    [[nodiscard]] bool delivers() const { return driver_ || (profile_.routes_locally && is_listening()); }
    [[nodiscard]] std::optional<std::size_t> owner_of(std::optional<std::uint16_t> port) const;
    [[nodiscard]] std::size_t buffers_in_use() const;

    /// Each fails only for lack of room. A frame for nobody is dropped.
    bool route(Frame frame);
    bool enqueue(std::optional<std::size_t> slot, Frame frame);

    void share_with_port_owners(Frame frame);

    Profile profile_;
    Scheduler* scheduler_;
    std::optional<Card> card_;
    abi::NetConfig config_{};
    Tunnel tunnel_;
    std::optional<std::size_t> driver_;
    std::vector<Binding> bindings_;
    std::optional<Held> held_;
    std::array<std::byte, abi::receive_buffer_size> only_buffer_{};
};

} // namespace r2run::sim
