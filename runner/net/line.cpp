#include "net/line.hpp"

namespace r2run::net {

void Line::send(Frame frame, Clock::time_point now) {
    const bool lost = happens(impairment_.loss);
    const bool held_back = happens(impairment_.reorder);
    if (lost || in_flight_.size() == capacity) {
        return;
    }
    auto arrival = now + impairment_.delay;
    if (held_back) {
        // Long enough for the next tick's frames to pass, and well short of a round trip.
        arrival += std::chrono::milliseconds(2) + impairment_.delay / 4;
    }
    in_flight_.emplace(arrival, Bytes(frame.begin(), frame.end()));
}

bool Line::happens(double probability) {
    return std::bernoulli_distribution(probability)(random_);
}

} // namespace r2run::net
