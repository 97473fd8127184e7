#pragma once

#include <r2/video/geometry.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <random>

namespace snake {

using r2::video::Point;

/// The rules, with no input or output.
class Game {
public:
    static constexpr r2::video::Rect field{0, 0, 30, 17};

    enum class Outcome : std::uint8_t { moved, ate, over };

    explicit Game(std::uint64_t seed) : random_(seed) {}

    /// Turns queue up, so that two quick key presses both count. Reversing is ignored.
    void turn(Point direction) {
        const Point last = directions_.back();
        if (direction.x * last.x + direction.y * last.y == 0 && directions_.size() < 3) {
            directions_.push_back(direction);
        }
    }

    Outcome step() {
        if (directions_.size() > 1) {
            directions_.pop_front();
        }
        const Point head{body_.front().x + directions_.front().x, body_.front().y + directions_.front().y};
        // The tail moves out of the way.
        if (!field.contains(head) || (covers(head) && head != body_.back())) {
            return Outcome::over;
        }
        body_.push_front(head);
        if (head != food_) {
            body_.pop_back();
            return Outcome::moved;
        }
        ++score_;
        if (std::ssize(body_) == std::int64_t{field.width} * field.height) {
            return Outcome::over;
        }
        while (covers(food_)) {
            food_ = {static_cast<int>(random_() % field.width), static_cast<int>(random_() % field.height)};
        }
        return Outcome::ate;
    }

    [[nodiscard]] const std::deque<Point>& body() const { return body_; }
    [[nodiscard]] Point food() const { return food_; }
    [[nodiscard]] std::uint32_t score() const { return score_; }

private:
    [[nodiscard]] bool covers(Point cell) const { return std::ranges::find(body_, cell) != body_.end(); }

    std::minstd_rand random_;
    std::deque<Point> body_{{8, 8}, {7, 8}, {6, 8}, {5, 8}};
    std::deque<Point> directions_{Point{1, 0}};
    Point food_{14, 8};
    std::uint32_t score_ = 0;
};

} // namespace snake
