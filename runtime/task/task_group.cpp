#include <r2/task/task_group.hpp>

namespace r2 {

void TaskGroup::add(task<> work) {
    // Built aside, so that running out of memory leaves no empty member behind.
    Members added(1);
    added.front() = Job<>(supervise(std::move(work), added.begin()));
    members_.splice(members_.end(), added);
}

task<> TaskGroup::supervise(task<> work, Members::iterator member) {
    std::exception_ptr thrown;
    try {
        co_await std::move(work);
    } catch (...) {
        thrown = std::current_exception();
    }
    if (detail::cancelled_itself()) {
        co_return; // `member` is gone, and perhaps the group too
    }
    members_.erase(member);
    if (thrown && !exception_) {
        exception_ = thrown;
    }
    if (thrown || members_.empty()) {
        cancel();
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
    // A task's destructors may use the group, so each job leaves the list before it is destroyed.
    while (!members_.empty()) {
        const Job<> newest = std::move(members_.back());
        members_.pop_back();
    }
    joiners_.notify_all();
}

} // namespace r2
