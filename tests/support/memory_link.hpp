#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <r2/net/stack.hpp>
#include <r2/task/scheduler.hpp>

namespace r2::test {

/// An Ethernet cable between two stacks in one program. It must outlive them.
class Cable {
public:
    using Frame = std::span<const std::byte>;

    static constexpr net::Ipv4Address left_address{10, 0, 0, 1};
    static constexpr net::Ipv4Address right_address{10, 0, 0, 2};

    class End : public net::Link {
    public:
        End(Cable& cable, bool is_left) : cable_(&cable), is_left_(is_left) {}

        [[nodiscard]] net::InterfaceOptions describe() const override {
            return {.mac = {{2, 0, 0, 0, 0, static_cast<std::uint8_t>(is_left_ ? 1 : 2)}}};
        }

        [[nodiscard]] Frame receive(net::Time /*now*/) override {
            auto& queue = is_left_ ? cable_->to_left_ : cable_->to_right_;
            if (queue.empty()) {
                return {};
            }
            current_ = std::move(queue.front());
            queue.pop_front();
            return current_;
        }

        // The other end may have had its turn already, so what was sent to it calls for another round too.
        [[nodiscard]] net::Time next_poll(net::Time now) const override {
            const bool has_input = !(is_left_ ? cable_->to_left_ : cable_->to_right_).empty();
            return std::exchange(has_sent_, false) || has_input ? now : net::never;
        }

        void transmit(Frame frame) override {
            if (!cable_->loses || !cable_->loses(frame)) {
                (is_left_ ? cable_->to_right_ : cable_->to_left_).emplace_back(frame.begin(), frame.end());
                has_sent_ = true;
            }
        }

    private:
        Cable* cable_;
        bool is_left_;
        mutable bool has_sent_ = false;
        std::vector<std::byte> current_;
    };

    /// Sees every frame, and says which ones are lost.
    std::function<bool(Frame)> loses;

    [[nodiscard]] net::Stack open_left(net::StackOptions options = {.address = left_address}) {
        return run(net::Stack::open_on(std::make_unique<End>(*this, true), options)).value();
    }

    [[nodiscard]] net::Stack open_right(net::StackOptions options = {.address = right_address}) {
        return run(net::Stack::open_on(std::make_unique<End>(*this, false), options)).value();
    }

private:
    std::deque<std::vector<std::byte>> to_left_;
    std::deque<std::vector<std::byte>> to_right_;
};

} // namespace r2::test
