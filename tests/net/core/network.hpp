#pragma once

#include <functional>
#include <map>
#include <random>

#include "host.hpp"

namespace r2::net::test {

/// What the cable does to frames, in each direction. Chances are in percent.
struct Impairment {
    unsigned loss = 0;
    unsigned duplication = 0;
    unsigned reordering = 0;
    unsigned corruption = 0;
    Time delay{1};
};

/// Two hosts and the cable between them, in virtual time.
class Network {
public:
    explicit Network(const Impairment& impairment = {}, const InterfaceOptions& first = machine(1),
                     const InterfaceOptions& second = machine(2), std::uint32_t seed = 1)
        : impairment(impairment), a(first), b(second), random_(seed) {}

    /// Lets `program` use its sockets after every event, until it returns true. Returns false at `limit`.
    bool run(const std::function<bool()>& program, Time limit = std::chrono::hours{1}) {
        for (const Time end = now + limit;;) {
            while (!cable_.empty() && cable_.begin()->first <= now) {
                const auto node = cable_.extract(cable_.begin());
                node.mapped().to->interface->receive(node.mapped().bytes, now);
            }
            const bool is_done = program();
            a.interface->poll(now);
            b.interface->poll(now);
            carry(a, b);
            carry(b, a);
            if (is_done || program()) {
                return true;
            }
            if (now == end) {
                return false;
            }
            const Time arrival = cable_.empty() ? never : cable_.begin()->first;
            now = std::clamp(std::min({arrival, a.interface->next_deadline(), b.interface->next_deadline()}),
                             now, end);
        }
    }

    void wait(Time duration) {
        run([] { return false; }, duration);
    }

    Impairment impairment;
    Host a;
    Host b;
    Time now{};
    std::size_t frames_carried = 0;

private:
    struct InFlight {
        Host* to;
        Buffer bytes;
    };

    bool happens(unsigned percent) { return random_() % 100 < percent; }

    void carry(Host& from, Host& to) {
        while (!from.sent.empty()) {
            const Buffer frame = from.take();
            ++frames_carried;
            for (int copies = happens(impairment.duplication) ? 2 : 1; copies != 0; --copies) {
                Buffer copy = frame;
                // One bit, which every checksum catches. ARP has none, and relies on Ethernet's.
                if (happens(impairment.corruption) && copy[13] == std::byte{0}) {
                    copy[14 + random_() % (copy.size() - 14)] ^= std::byte{1} << (random_() % 8);
                }
                const Time detour{happens(impairment.reordering) ? 1 + random_() % 8 : 0};
                if (!happens(impairment.loss)) {
                    cable_.emplace(now + impairment.delay + detour, InFlight{&to, std::move(copy)});
                }
            }
        }
    }

    std::mt19937 random_;
    std::multimap<Time, InFlight> cable_;
};

} // namespace r2::net::test
