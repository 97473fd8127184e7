// ping HOST [COUNT]: sends an echo request every second. Exits with 0 if any was answered.

#include <charconv>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include <r2/net.hpp>
#include <r2/print.hpp>

namespace {

using namespace std::chrono_literals;

std::optional<std::uint16_t> parse_count(std::string_view text) {
    std::uint16_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    return error == std::errc() && end == text.end() && count > 0 ? std::optional(count) : std::nullopt;
}

r2::task<int> ping(std::string_view host, std::uint16_t count) {
    const auto stack = co_await r2::net::Stack::open();
    if (!stack) {
        r2::println("ping: {}", stack.error());
        co_return 2;
    }
    const auto address = co_await stack->resolve(host);
    if (!address) {
        r2::println("ping: {}: {}", host, address.error());
        co_return 2;
    }

    r2::println("ping {} ({}) from {}", host, *address, stack->settings().address);
    int answered = 0;
    auto next = r2::now();
    for (std::uint16_t sequence = 0; sequence < count; next += 1s) {
        co_await r2::sleep_until(next);
        const auto reply = co_await stack->ping(*address, {.sequence = ++sequence});
        if (reply) {
            ++answered;
            r2::println("{}: reply from {}, ttl {}, {} ms", sequence, reply->from, reply->time_to_live,
                        reply->round_trip.count());
        } else {
            r2::println("{}: {}", sequence, reply.error());
        }
    }
    r2::println("{} sent, {} answered", count, answered);
    co_return answered > 0 ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    const auto count = parse_count(argc == 3 ? argv[2] : "4");
    if (argc < 2 || argc > 3 || !count) {
        r2::println("usage: ping HOST [COUNT], with a count from 1 to 65535");
        return 2;
    }
    return r2::run(ping(argv[1], *count));
}
