#include <r2/task/task_group.hpp>

namespace r2 {

void TaskGroup::add(task<> work) {
    detail::Frame& member = std::move(work).release();
    detail::launch(member);
    try {
        members_.push_back(&member);
    } catch (...) {
        detail::discard(member);
        throw;
    }
    member.role = detail::Role::grouped;
    member.group = this;
    member.index_in_group = static_cast<std::uint32_t>(members_.size() - 1);
}

void TaskGroup::remove(detail::Frame& member) noexcept {
    members_[member.index_in_group] = members_.back();
    members_.back()->index_in_group = member.index_in_group;
    members_.pop_back();
    member.role = detail::Role::joinable;
    member.joiner = nullptr;
}

void detail::leave_group(Frame& member) noexcept {
    TaskGroup& group = *member.group;
    group.remove(member);
    const std::exception_ptr thrown = member.exception();
    if (!group.exception_) {
        group.exception_ = thrown;
    }
    if (thrown || group.empty()) {
        group.cancel();
    }
}

task<> TaskGroup::join() {
    while (!members_.empty()) {
        const bool group_exists = co_await joiners_.wait();
        if (!group_exists) {
            co_return;
        }
    }
    if (exception_) {
        std::rethrow_exception(std::exchange(exception_, nullptr));
    }
}

void TaskGroup::cancel() noexcept {
    // A task's destructors may use the group, so each leaves before it is destroyed.
    while (!members_.empty()) {
        detail::Frame& member = *members_.back();
        remove(member);
        detail::discard(member);
    }
    joiners_.notify_all();
}

} // namespace r2
