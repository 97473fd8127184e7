#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <new>
#include <r2/mailbox.hpp>
#include <r2/process.hpp>
#include <r2/random.hpp>
#include <r2/task/time.hpp>

#include "../core/retry.hpp"
#include "../core/try.hpp"

namespace r2::process {
namespace {

constexpr int address_base = 16;
constexpr std::chrono::milliseconds poll_interval{1};

/// A ring in the kernel's heap. Senders take turns through `key`; the one receiver needs no lock.
struct Ring {
    struct Slot {
        std::size_t size = 0;
        std::array<std::byte, Mailbox::max_message_size> bytes{};
    };

    /// An even secret that is part of the address; one more while a sender writes; 0 once closed. One atomic
    /// exchange thus both finds the mailbox still there and keeps it there.
    std::atomic<std::uint64_t> key;
    Id owner = 0;
    std::atomic<std::uint64_t> sent;
    std::atomic<std::uint64_t> received;
    std::array<Slot, Mailbox::capacity> slots;
};

constexpr std::uint64_t locked = 1;

template <typename Block>
auto& ring_in(Block& block) {
    using Type = std::conditional_t<std::is_const_v<Block>, const Ring, Ring>;
    return *reinterpret_cast<Type*>(block.bytes().data());
}

/// Replaces the unlocked `key` with `next`, waiting for a sender that holds the lock.
abi::Result<void> exchange_key(Ring& ring, std::uint64_t key, std::uint64_t next) {
    return r2::detail::retry_while_locked([&]() -> abi::Result<void> {
        std::uint64_t found = key;
        if (ring.key.compare_exchange_strong(found, next)) {
            return {};
        }
        return std::unexpected(found == (key | locked) ? abi::Error::busy : abi::Error::failed);
    });
}

std::optional<std::uint64_t> parse_hexadecimal(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, address_base);
    return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string hexadecimal(std::uint64_t value) {
    std::array<char, 2 * sizeof value> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, address_base).ptr};
}

bool could_hold_ring(std::uint64_t address) {
    constexpr auto heap = abi::regions::heap;
    const bool in_heap = address >= heap.start && address <= heap.end - sizeof(Ring);
    return address % alignof(Ring) == 0 &&
           (in_heap || abi::heap_contains(std::bit_cast<void*>(address), sizeof(Ring)).value_or(false));
}

Result<> append(Ring& ring, std::span<const std::byte> message) {
    const std::uint64_t sent = ring.sent;
    if (sent - ring.received == Mailbox::capacity) {
        return fail(std::errc::no_buffer_space);
    }
    Ring::Slot& slot = ring.slots[sent % Mailbox::capacity];
    slot.size = message.size();
    std::ranges::copy(message, slot.bytes.begin());
    ring.sent = sent + 1;
    return {};
}

} // namespace

Result<Mailbox> Mailbox::create() {
    const Info me = R2_TRY(self());
    auto block = R2_TRY(memory::KernelBlock::allocate(sizeof(Ring)));
    Ring& ring = *new (block.bytes().data()) Ring;
    ring.owner = me.id.value_or(0);
    ring.key = (random_seed() | 2U) & ~locked;
    return Mailbox(std::move(block));
}

Mailbox::~Mailbox() {
    if (block_.size() != 0) {
        Ring& ring = ring_in(block_);
        // A lock that is never released belongs to a sender that has died.
        static_cast<void>(exchange_key(ring, ring.key & ~locked, 0));
        ring.key = 0;
    }
}

std::string Mailbox::address() const {
    const Ring& ring = ring_in(block_);
    return hexadecimal(reinterpret_cast<std::uintptr_t>(&ring)) + '-' + hexadecimal(ring.key & ~locked);
}

std::optional<Message> Mailbox::try_receive() {
    Ring& ring = ring_in(block_);
    const std::uint64_t received = ring.received;
    if (received == ring.sent) {
        return std::nullopt;
    }
    const Ring::Slot& slot = ring.slots[received % capacity];
    const auto bytes = std::span(slot.bytes).first(std::min(slot.size, max_message_size));
    Message message(bytes.begin(), bytes.end());
    ring.received = received + 1;
    return message;
}

task<Message> Mailbox::receive() {
    for (;;) {
        if (auto message = try_receive()) {
            co_return std::move(*message);
        }
        co_await sleep_for(poll_interval);
    }
}

Result<> send(std::string_view address, std::span<const std::byte> message) {
    const std::size_t dash = address.find('-');
    const auto location = parse_hexadecimal(address.substr(0, dash));
    const auto key = parse_hexadecimal(address.substr(dash + 1));
    if (dash == std::string_view::npos || !location || !could_hold_ring(*location) || !key || *key == 0 ||
        (*key & locked) != 0) {
        return fail(std::errc::invalid_argument);
    }
    if (message.size() > Mailbox::max_message_size) {
        return fail(std::errc::message_size);
    }
    Ring& ring = *std::bit_cast<Ring*>(*location);
    // An owner that crashed or was killed has left its key behind, in memory that is no longer its own.
    if (R2_TRY(Child(ring.owner).poll()).has_value()) {
        return fail(std::errc::connection_refused);
    }
    if (const auto held = exchange_key(ring, *key, *key | locked); !held) {
        return held.error() == abi::Error::busy ? fail(held.error()) : fail(std::errc::connection_refused);
    }
    const Result<> result = append(ring, message);
    ring.key = *key;
    return result;
}

} // namespace r2::process
