// Replaces random blocks among a fixed number of live ones, through malloc and through the peer.

#include <cstdlib>
#include <vector>

#include <fmt/core.h>

#include <r2/memory.hpp>

#include "first_fit.hpp"
#include "measure.hpp"

namespace {

constexpr std::size_t steps = 50'000;

class Workload {
public:
    std::size_t slot(std::size_t count) { return next() * count >> 32; }

    // Mostly nodes and short strings; one in 8 is up to 1 KiB, and one in 64 up to 4 KiB.
    std::size_t size() {
        const std::size_t bits = next();
        const std::size_t largest = bits % 64 == 0 ? 4095 : bits % 8 == 0 ? 1023 : 127;
        return 8 + ((bits >> 8) & largest);
    }

private:
    std::size_t next() { return (state_ = state_ * 6364136223846793005 + 1442695040888963407) >> 32; }

    std::uint64_t state_ = 1;
};

void churn(std::string_view name, std::size_t live, auto allocate, auto deallocate) {
    Workload workload;
    std::vector<void*> blocks(live);
    for (void*& block : blocks) {
        block = allocate(workload.size());
    }
    const auto replace_among = [&](std::size_t count) {
        return [&, count] {
            for (std::size_t step = 0; step < steps; ++step) {
                void*& block = blocks[workload.slot(count)];
                deallocate(block);
                block = allocate(workload.size());
                *static_cast<volatile char*>(block) = 1;
            }
        };
    };
    // Replacing only 100 of the blocks tells the allocator's cost from that of the processor's caches.
    const auto [all] = best_in_turns(60, replace_among(live));
    const auto [few] = best_in_turns(60, replace_among(100));
    for (void* block : blocks) {
        deallocate(block);
    }
    report(fmt::format("{} {}", name, live), all, steps);
    report(fmt::format("{} 100 of {}", name, live), few, steps);
}

} // namespace

int main() {
    for (const std::size_t live : {100U, 10'000U}) {
        churn(
            "malloc", live, [](std::size_t size) { return std::malloc(size); },
            [](void* block) { std::free(block); });

        r2::memory::trim();
        auto arena = r2::memory::KernelBlock::allocate(8 << 20).value();
        FirstFit peer(arena.bytes().subspan(8, arena.size() - 16));
        churn(
            "first fit", live, [&](std::size_t size) { return peer.allocate(size); },
            [&](void* block) { peer.deallocate(block); });
    }
}
