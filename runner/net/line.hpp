#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <span>

#include "net/settings.hpp"
#include "posix.hpp"

namespace r2run::net {

using Frame = std::span<const std::byte>;

/// One direction of a link. It does no I/O and reads no clock; the nth frame's fate depends on the seed
/// alone.
class Line {
public:
    /// Frames beyond this many are lost, as in any switch.
    static constexpr std::size_t capacity = 4096;

    Line(const Impairment& impairment, std::uint64_t seed) : impairment_(impairment), random_(seed) {}

    void send(Frame frame, Clock::time_point now);

    [[nodiscard]] bool empty() const { return in_flight_.empty(); }

    /// When front() arrives; the end of time if the line is empty.
    [[nodiscard]] Clock::time_point next_arrival() const {
        return empty() ? Clock::time_point::max() : in_flight_.begin()->first;
    }

    [[nodiscard]] Frame front() const { return in_flight_.begin()->second; }
    void pop() { in_flight_.erase(in_flight_.begin()); }

private:
    bool happens(double probability);

    Impairment impairment_;
    std::mt19937_64 random_;
    std::multimap<Clock::time_point, Bytes> in_flight_;
};

} // namespace r2run::net
