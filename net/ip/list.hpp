#pragma once

namespace r2::net::detail {

/// Lets an object be in one `List` with this tag. It leaves the list when it is destroyed.
template <typename Tag>
class ListNode {
public:
    ListNode() noexcept = default;
    ListNode(const ListNode&) = delete;
    ListNode& operator=(const ListNode&) = delete;
    ~ListNode() { unlink(); }

    [[nodiscard]] bool is_linked() const noexcept { return next_ != this; }

    void unlink() noexcept {
        previous_->next_ = next_;
        next_->previous_ = previous_;
        previous_ = next_ = this;
    }

private:
    template <typename, typename>
    friend class List;

    ListNode* previous_ = this;
    ListNode* next_ = this;
};

/// A list of objects that it does not own. It never allocates, so joining it cannot fail.
template <typename T, typename Tag = T>
class List {
public:
    [[nodiscard]] bool empty() const noexcept { return !ends_.is_linked(); }

    /// Null if the list is empty.
    [[nodiscard]] T* front() const noexcept { return empty() ? nullptr : static_cast<T*>(ends_.next_); }

    /// Does nothing if `node` is in a list already.
    void push_back(ListNode<Tag>& node) noexcept {
        if (!node.is_linked()) {
            node.previous_ = ends_.previous_;
            node.next_ = &ends_;
            ends_.previous_ = ends_.previous_->next_ = &node;
        }
    }

    static void remove(ListNode<Tag>& node) noexcept { node.unlink(); }

    /// The first item that `matches`, or null.
    template <typename Predicate>
    [[nodiscard]] T* find(Predicate matches) const noexcept {
        for (ListNode<Tag>* node = ends_.next_; node != &ends_; node = node->next_) {
            if (matches(*static_cast<T*>(node))) {
                return static_cast<T*>(node);
            }
        }
        return nullptr;
    }

private:
    ListNode<Tag> ends_;
};

} // namespace r2::net::detail
