#pragma once

#include <r2/task/detail/waiter.hpp>

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace r2 {
namespace detail {

/// A pseudo-random number below `count`. Taking turns would starve a case whenever selects alternate.
[[nodiscard]] std::size_t pick_first_case(std::size_t count) noexcept;

template <typename Case>
using ResumeType = decltype(std::declval<Case&>().await_resume());

template <typename Case>
using CaseValue = std::conditional_t<std::is_void_v<ResumeType<Case>>, std::monostate, ResumeType<Case>>;

template <typename... Cases>
class [[nodiscard]] Select {
public:
    using Outcome = std::variant<CaseValue<Cases>...>;

    explicit Select(Cases&&... cases) : cases_(std::move(cases)...) {}

    bool await_ready() {
        const std::size_t first = pick_first_case(count);
        return choose(
                   [first](auto& item, std::size_t index) { return index >= first && item.await_ready(); }) ||
               choose([first](auto& item, std::size_t index) { return index < first && item.await_ready(); });
    }

    void await_suspend(Caller caller) {
        std::apply([caller](Cases&... item) { (item.await_suspend(caller), ...); }, cases_);
    }

    Outcome await_resume() {
        if (chosen_ == count) {
            choose([](auto& item, std::size_t /*index*/) { return item.woken(); });
        }
        choose([this](auto& item, std::size_t index) {
            if (index != chosen_) {
                item.withdraw();
            }
            return false;
        });
        return resume_chosen<0>();
    }

private:
    static constexpr std::size_t count = sizeof...(Cases);

    // Chooses the first case from `Index` on that passes `test`.
    template <std::size_t Index = 0, typename Test>
    bool choose(Test test) {
        if constexpr (Index == count) {
            return false;
        } else if (test(std::get<Index>(cases_), Index)) {
            chosen_ = Index;
            return true;
        } else {
            return choose<Index + 1>(test);
        }
    }

    template <std::size_t Index>
    Outcome resume_chosen() {
        if constexpr (Index + 1 < count) {
            if (chosen_ != Index) {
                return resume_chosen<Index + 1>();
            }
        }
        auto& item = std::get<Index>(cases_);
        if constexpr (std::is_void_v<decltype(item.await_resume())>) {
            item.await_resume();
            return Outcome(std::in_place_index<Index>);
        } else {
            return Outcome(std::in_place_index<Index>, item.await_resume());
        }
    }

    std::tuple<Cases...> cases_;
    std::size_t chosen_ = count;
};

} // namespace detail

/// Waits for the first of several operations: sends, receives, sleeps, joins, locks and waits. Exactly one
/// takes effect, and none is starved. Gives a `std::variant` whose index is that of the operation.
///
///     auto outcome = co_await r2::select(numbers.receive(), r2::sleep_for(1s));
template <std::derived_from<detail::Waiter>... Cases>
    requires(sizeof...(Cases) > 0)
detail::Select<Cases...> select(Cases... cases) {
    return detail::Select<Cases...>(std::move(cases)...);
}

} // namespace r2
