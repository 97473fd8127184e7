#pragma once

#include <r2/task/task.hpp>
#include <r2/task/wait_list.hpp>

#include <cstddef>
#include <exception>
#include <vector>

namespace r2 {

/// Owns any number of tasks, such as one for each client. A task is freed as soon as it finishes, and
/// destroying the group cancels the rest.
class TaskGroup {
public:
    TaskGroup() = default;
    TaskGroup(const TaskGroup&) = delete;
    TaskGroup& operator=(const TaskGroup&) = delete;
    ~TaskGroup() { cancel(); }

    /// Starts `work`, which gives no value. If it throws, the other tasks are cancelled.
    template <Work W>
        requires std::is_void_v<ValueOf<W>>
    void spawn(W work) {
        add(r2::as_task(std::move(work)));
    }

    /// Waits until no task is left, then rethrows the first exception, if there was one.
    task<> join();

    /// Cancels every task. The group can be used again.
    void cancel() noexcept;

    [[nodiscard]] std::size_t size() const noexcept { return members_.size(); }
    [[nodiscard]] bool empty() const noexcept { return members_.empty(); }

private:
    friend void detail::leave_group(detail::Frame& member) noexcept;

    void add(task<> work);
    void remove(detail::Frame& member) noexcept;

    std::vector<detail::Frame*> members_;
    WaitList joiners_;
    std::exception_ptr exception_;
};

} // namespace r2
