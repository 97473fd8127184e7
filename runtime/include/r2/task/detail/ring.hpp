#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace r2::detail {

/// A double-ended queue that, unlike `std::deque`, allocates nothing while empty or in a steady state.
template <typename T>
class Ring {
public:
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    void push_back(T&& value) {
        make_room();
        slot(size_++).emplace(std::move(value));
    }

    void push_front(T&& value) {
        make_room();
        --first_;
        ++size_;
        slot(0).emplace(std::move(value));
    }

    /// Moves the first value to `target`. The ring must not be empty.
    void pop_front_into(std::optional<T>& target) noexcept {
        relocate(slot(0), target);
        ++first_;
        --size_;
    }

private:
    // Assignment would rule out types that can only be constructed by moving, such as lambdas.
    static void relocate(std::optional<T>& source, std::optional<T>& target) noexcept {
        target.emplace(std::move(*source));
        source.reset();
    }

    // The number of slots is a power of two, so `first_` may wrap freely.
    std::optional<T>& slot(std::size_t index) noexcept {
        return slots_[(first_ + index) & (slots_.size() - 1)];
    }

    void make_room() {
        if (size_ < slots_.size()) {
            return;
        }
        std::vector<std::optional<T>> larger(size_ == 0 ? 1 : 2 * size_);
        for (std::size_t index = 0; index < size_; ++index) {
            relocate(slot(index), larger[index]);
        }
        slots_.swap(larger);
        first_ = 0;
    }

    std::vector<std::optional<T>> slots_;
    std::size_t first_ = 0;
    std::size_t size_ = 0;
};

} // namespace r2::detail
