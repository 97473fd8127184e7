#pragma once

#include <bit>
#include <cstdint>

namespace r2::detail {

/// The two links of a circular intrusive list. At first both lead to the object itself.
///
/// A link is the two addresses XORed, so that zero means "itself". Every waiting task holds two of these,
/// and on r2, whose addresses are all below 1 GiB, half a pointer is enough for a link.
class Links {
public:
    [[nodiscard]] Links& previous() noexcept { return follow(previous_); }
    [[nodiscard]] Links& next() noexcept { return follow(next_); }
    [[nodiscard]] bool alone() const noexcept { return next_ == 0; }

    void reset() noexcept { previous_ = next_ = 0; }

    static void connect(Links& first, Links& second) noexcept {
        first.next_ = second.previous_ = first.address() ^ second.address();
    }

private:
#ifdef __r2__
    using Word = std::uint32_t;
#else
    using Word = std::uintptr_t;
#endif

    [[nodiscard]] Word address() const noexcept {
        return static_cast<Word>(std::bit_cast<std::uintptr_t>(this));
    }

    Links& follow(Word link) noexcept { return *std::bit_cast<Links*>(std::uintptr_t{address() ^ link}); }

    Word previous_ = 0;
    Word next_ = 0;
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

    [[nodiscard]] bool linked() const noexcept { return !alone(); }

    void unlink() noexcept {
        if (linked()) {
            connect(previous(), next());
            reset();
        }
    }

    /// Joins the list that `other` is in, right behind it.
    void link_behind(Node& other) noexcept { link_between(other, other.next()); }

private:
    template <typename>
    friend class List;

    void link_between(Links& before, Links& after) noexcept {
        connect(before, *this);
        connect(*this, after);
    }
};

/// A queue of `T`, a class derived from `Node`, that owns nothing and never allocates. It must be empty
/// when it is destroyed; having no destructor lets a static one outlive every user.
template <typename T>
class List {
public:
    List() = default;
    List(const List&) = delete;
    List& operator=(const List&) = delete;
    ~List() = default;

    [[nodiscard]] bool empty() const noexcept { return ends_.alone(); }

    /// `item` must be in no list.
    void push_back(T& item) noexcept { static_cast<Node&>(item).link_between(ends_.previous(), ends_); }

    /// The list must not be empty.
    T& pop_front() noexcept {
        Node& first = static_cast<Node&>(ends_.next());
        Links::connect(ends_, first.next());
        first.reset();
        return static_cast<T&>(first);
    }

    /// Moves every item of `other` to the back of this list.
    void splice(List& other) noexcept {
        if (other.empty()) {
            return;
        }
        Links::connect(ends_.previous(), other.ends_.next());
        Links::connect(other.ends_.previous(), ends_);
        other.ends_.reset();
    }

private:
    Links ends_;
};

} // namespace r2::detail
