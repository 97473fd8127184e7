#pragma once

#include <utility>

namespace r2::detail {

/// The two pointers of a circular intrusive list. Null while in no list.
struct Links {
    Links* previous = nullptr;
    Links* next = nullptr;
};

/// Base of whatever waits in a `List`. It leaves the list when it is destroyed, which is all that
/// cancelling a wait takes.
class Node : private Links {
public:
    Node() = default;
    /// Only a node that is in no list may move.
    Node(Node&& /*other*/) noexcept {}
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    Node& operator=(Node&&) = delete;
    ~Node() { unlink(); }

    [[nodiscard]] bool linked() const noexcept { return next != nullptr; }

    void unlink() noexcept {
        if (linked()) {
            previous->next = next;
            std::exchange(next, nullptr)->previous = previous;
        }
    }

    /// Joins the list that `other` is in, right behind it.
    void link_behind(Node& other) noexcept { link_between(other, *other.next); }

private:
    template <typename>
    friend class List;

    void link_between(Links& before, Links& after) noexcept {
        previous = &before;
        next = &after;
        before.next = after.previous = this;
    }
};

/// A queue of `T`, a class derived from `Node`, that owns nothing and never allocates. It must be empty
/// when it is destroyed; having no destructor lets a static one outlive every user.
template <typename T>
class List {
public:
    constexpr List() noexcept : ends_{&ends_, &ends_} {}
    List(const List&) = delete;
    List& operator=(const List&) = delete;
    ~List() = default;

    [[nodiscard]] bool empty() const noexcept { return ends_.next == &ends_; }

    /// `item` must be in no list.
    void push_back(T& item) noexcept { static_cast<Node&>(item).link_between(*ends_.previous, ends_); }

    /// The list must not be empty.
    T& pop_front() noexcept {
        Node& first = static_cast<Node&>(*ends_.next);
        ends_.next = std::exchange(first.next, nullptr);
        ends_.next->previous = &ends_;
        return static_cast<T&>(first);
    }

    /// Moves every item of `other` to the back of this list.
    void splice(List& other) noexcept {
        if (other.empty()) {
            return;
        }
        ends_.previous->next = other.ends_.next;
        other.ends_.next->previous = ends_.previous;
        ends_.previous = other.ends_.previous;
        ends_.previous->next = &ends_;
        other.ends_ = {&other.ends_, &other.ends_};
    }

private:
    Links ends_;
};

} // namespace r2::detail
