#include "sim/net/router.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "net/host_network.hpp"
#include "sim/failure.hpp"

namespace r2run::sim {
namespace {

constexpr std::size_t shared_buffers = 64;
constexpr int most_attempts = 200;
constexpr std::size_t message_size = 512;

} // namespace

Router::Router(const Profile& profile, Scheduler& scheduler, std::optional<int> cable)
    : profile_(profile), scheduler_(&scheduler) {
    if (cable) {
        card_.emplace(profile, *cable);
    }
}

Result<void> Router::register_driver(std::size_t slot) {
    if (!card_) {
        if (profile_.detects_missing_card) {
            return fail(Error::not_implemented);
        }
        throw KernelFailure("net_register never returns on this level without a network card; see --net");
    }
    card_->start();
    config_.mac = net::guest_mac;
    driver_ = driver_.value_or(slot);
    return {};
}

Result<void> Router::bind(std::size_t slot, std::uint16_t port) {
    const auto existing = std::ranges::find(bindings_, port, &Binding::port);
    if (existing == bindings_.end() && bindings_.size() < abi::max_port_bindings) {
        bindings_.push_back({.port = port, .slot = slot});
    } else if (!profile_.ports_are_owned) {
        (existing == bindings_.end() ? bindings_.front() : *existing) = {.port = port, .slot = slot};
    } else if (owner_of(port) != slot) {
        return fail(Error::busy);
    }
    return {};
}

Result<void> Router::unbind(std::size_t slot, std::uint16_t port) {
    if (owner_of(port).value_or(slot) != slot) {
        return fail(Error::busy);
    }
    std::erase_if(bindings_, [&](const Binding& binding) { return binding.port == port; });
    return {};
}

void Router::release(std::size_t slot) {
    if (profile_.releases_driver && driver_ == slot) {
        driver_.reset();
    }
    if (profile_.ports_are_owned) {
        std::erase_if(bindings_, [&](const Binding& binding) { return binding.slot == slot; });
    }
    std::ignore = tunnel_.release_probe(slot);
    std::ignore = tunnel_.detach(slot);
}

Result<void> Router::send(std::size_t slot, Frame frame) {
    const auto packet = Ipv4Packet::in(frame);
    if (const auto owner = packet ? tunnel_.takes_sent(*packet) : std::nullopt) {
        return enqueue(owner, frame) ? Result<void>() : fail(Error::busy);
    }

    const bool is_loopback =
        packet && (packet->header.source_ip == packet->header.dest_ip || is_local(packet->header.dest_ip));
    if (const auto asked = arp_question(frame); asked && is_local(*asked)) {
        enqueue(slot, arp_answer(frame, config_.mac));
    } else if (!is_loopback) {
        if (card_) {
            card_->send(frame);
        }
    } else if (!profile_.routes_locally) {
        route(frame);
    } else if (const auto answer = echo_answer(frame)) {
        enqueue(slot, *answer);
    } else {
        route(without_source_mac(frame));
    }
    return {};
}

Result<void> Router::inject(std::size_t slot, Frame frame) {
    const auto packet = Ipv4Packet::in(frame);
    if (!packet || !tunnel_.may_inject(slot, *packet, frame.size())) {
        return fail(Error::busy);
    }
    const bool has_room = packet->is(Protocol::icmp) ? enqueue(tunnel_.awaits(*packet), frame) : route(frame);
    return has_room ? Result<void>() : fail(Error::busy);
}

void Router::send_message(std::uint64_t slot) {
    if (Process* process = scheduler_->in_slot(slot)) {
        if (process->inbox.size() < profile_.queue_length) {
            // The kernel hands over a piece of low memory in place of the payload.
            process->inbox.push_back({.bytes = Bytes(message_size, std::byte{0xf0}), .is_frame = false});
        }
        scheduler_->wake(*process);
    }
}

std::size_t Router::receive(Process& process, std::span<std::byte> buffer) const {
    if (process.inbox.empty()) {
        return 0;
    }
    const Message message = std::move(process.inbox.front());
    process.inbox.pop_front();
    const bool is_overwritten = message.is_frame && profile_.has_one_frame_buffer;
    std::copy_n(is_overwritten ? only_buffer_.data() : message.bytes.data(), message.bytes.size(),
                buffer.begin());
    return message.bytes.size();
}

void Router::poll(Tick ticks) {
    // With one buffer, making up for skipped ticks would lose frames that r2 delivers.
    const std::size_t budget = profile_.frames_per_tick * (profile_.has_one_frame_buffer ? 1 : ticks);
    for (std::size_t count = 0; card_ && count < budget; ++count) {
        if (!held_) {
            auto frame = card_->receive();
            if (!frame) {
                return;
            }
            held_ = {.frame = std::move(*frame)};
        }
        if (!route(held_->frame) && !profile_.has_one_frame_buffer && ++held_->attempts < most_attempts) {
            return;
        }
        if (profile_.routes_locally && is_arp_reply(held_->frame)) {
            share_with_port_owners(held_->frame);
        }
        held_.reset();
    }
}

bool Router::is_local(const IpAddress& address) const {
    return profile_.routes_locally &&
           (address[0] == 127 || (address == config_.ip && address != IpAddress{}));
}

std::optional<std::size_t> Router::owner_of(std::optional<std::uint16_t> port) const {
    const auto binding =
        std::ranges::find_if(bindings_, [&](const Binding& each) { return each.port == port; });
    return binding == bindings_.end() ? std::nullopt : std::optional(binding->slot);
}

std::size_t Router::buffers_in_use() const {
    std::size_t count = 0;
    for (const Process& process : scheduler_->processes()) {
        count += process.is_program() ? process.inbox.size() : 0;
    }
    return count;
}

bool Router::route(Frame frame) {
    std::optional<std::size_t> slot;
    if (const auto packet = Ipv4Packet::in(frame)) {
        slot = packet->is(Protocol::tcp) ? owner_of(packet->destination_port(Protocol::tcp))
                                         : tunnel_.takes_received(*packet);
    }
    return !delivers() || enqueue(slot ? slot : driver_, frame);
}

bool Router::enqueue(std::optional<std::size_t> slot, Frame frame) {
    if (profile_.has_one_frame_buffer) {
        std::ranges::copy(frame, only_buffer_.begin());
    }
    Process* process = slot ? scheduler_->in_slot(*slot) : nullptr;
    if (process == nullptr || process->status == abi::TaskStatus::crashed) {
        return true;
    }
    scheduler_->wake(*process);
    if (process->inbox.size() >= profile_.queue_length ||
        (!profile_.has_one_frame_buffer && buffers_in_use() >= shared_buffers)) {
        return false;
    }
    process->inbox.push_back({.bytes = {frame.begin(), frame.end()}});
    return true;
}

void Router::share_with_port_owners(Frame frame) {
    std::set<std::optional<std::size_t>> served{driver_};
    for (const Binding& binding : bindings_) {
        if (served.insert(binding.slot).second) {
            enqueue(binding.slot, frame);
        }
    }
}

} // namespace r2run::sim
