#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace r2run::net {

/// A port on the host's loopback address that leads to a port of the guest.
struct Forward {
    bool udp = false;
    std::uint16_t host_port = 0;
    std::uint16_t guest_port = 0;
};

/// What a bad link does to frames. Each direction suffers it independently.
struct Impairment {
    std::chrono::microseconds delay{};
    double loss = 0;    ///< Probability, 0 to 1.
    double reorder = 0; ///< Probability that a frame is held back, so that later ones overtake it.
};

struct Settings {
    std::optional<std::string> tap; ///< The TAP interface; user-mode networking without one.
    std::vector<Forward> forwards;
    Impairment impairment;
    std::optional<std::filesystem::path> pcap;
};

} // namespace r2run::net
