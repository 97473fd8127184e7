#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include <r2/net/interface.hpp>

namespace r2::net::detail {

/// Lets only one conversation send in each turn, so that the replies come one a turn too.
class Pacer {
public:
    using Frame = std::span<const std::byte>;
    using Send = void (*)(Frame);

    /// Beyond this, frames leave before their turn.
    static constexpr std::size_t max_held_bytes = std::size_t{64} * 1024;

    explicit Pacer(Send send) noexcept : send_(send) {}
    Pacer(const Pacer&) = delete;
    Pacer& operator=(const Pacer&) = delete;

    /// Sends whatever is held.
    ~Pacer();

    /// Each new reading of the clock starts a turn, for the conversation that has waited longest.
    void advance(Time now) noexcept;

    void transmit(std::uint32_t conversation, Frame frame) noexcept;

private:
    struct Held {
        std::uint32_t conversation;
        std::vector<std::byte> frame;
    };

    void start_turn() noexcept;

    Send send_;
    Time now_{};
    std::optional<std::uint32_t> speaker_; ///< None of its frames is held.
    std::list<Held> held_;
    std::size_t held_bytes_ = 0;
};

} // namespace r2::net::detail
