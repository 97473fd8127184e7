// What the language and the library need from start-up code, the unwinder and the thread stubs.

#include <catch2/catch.hpp>

#include <any>
#include <condition_variable>
#include <csetjmp>
#include <cstdlib>
#include <future>
#include <map>
#include <memory_resource>
#include <mutex>
#include <numeric>
#include <ranges>
#include <shared_mutex>
#include <thread>
#include <typeinfo>
#include <unordered_map>

using namespace std::chrono_literals;

namespace {

struct Animal {
    virtual ~Animal() = default;
};
struct Cat : Animal {};
struct Dog : Animal {};

struct CountsDestruction {
    int& count;
    ~CountsDestruction() { ++count; }
};

[[gnu::noinline]] void throw_from_depth(int depth, int& destroyed) {
    const CountsDestruction guard{destroyed};
    if (depth == 1) {
        throw std::out_of_range("deep");
    }
    if (depth > 1) {
        throw_from_depth(depth - 1, destroyed);
    }
}

thread_local int initialised_local = 42;
thread_local std::array<char, 1000> zeroed_local;
alignas(256) thread_local char aligned_local = 'a';
thread_local std::string constructed_local(40, 'x');

} // namespace

TEST_CASE("containers, algorithms and ranges") {
    std::map<std::string, int> ordered;
    std::unordered_map<int, std::string> hashed;
    for (const int i : std::views::iota(0, 1000)) {
        ordered[std::to_string(i)] = i;
        hashed[i] = std::to_string(i);
    }
    CHECK(ordered.rbegin()->first == "999");
    CHECK(hashed.at(512) == "512");

    auto even = ordered | std::views::values | std::views::filter([](int i) { return i % 2 == 0; });
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::vector<int> values(even.begin(), even.end(), &arena);
    std::ranges::sort(values, std::greater{});
    CHECK(values.front() == 998);
    CHECK(std::accumulate(values.begin(), values.end(), 0) == 249'500);
}

TEST_CASE("an exception unwinds every frame") {
    int destroyed = 0;
    CHECK_THROWS_WITH(throw_from_depth(50, destroyed), "deep");
    CHECK(destroyed == 50);
    CHECK(std::uncaught_exceptions() == 0);
}

TEST_CASE("exceptions can be kept, nested and thrown through the C library") {
    CHECK_THROWS_AS(std::rethrow_exception(std::make_exception_ptr(Cat{})), Animal);
    try {
        try {
            throw std::runtime_error("inner");
        } catch (...) {
            std::throw_with_nested(std::logic_error("outer"));
        }
    } catch (const std::logic_error& outer) {
        CHECK_THROWS_WITH(std::rethrow_if_nested(outer), "inner");
    }

    std::array numbers{3, 1, 2};
    const auto refuse = [](const void*, const void*) -> int { throw std::domain_error("no order"); };
    CHECK_THROWS_AS(std::qsort(numbers.data(), numbers.size(), sizeof(int), refuse), std::domain_error);
}

TEST_CASE("longjmp returns to setjmp") {
    static std::jmp_buf point;
    volatile int passes = 0;
    if (setjmp(point) < 3) {
        passes = passes + 1;
        std::longjmp(point, passes);
    }
    CHECK(passes == 3);
}

TEST_CASE("types are known at run time") {
    const std::unique_ptr<Animal> pet = std::make_unique<Cat>();
    Animal& animal = *pet;
    CHECK(typeid(animal) == typeid(Cat));
    CHECK(dynamic_cast<Cat*>(&animal) != nullptr);
    CHECK_THROWS_AS(dynamic_cast<Dog&>(animal), std::bad_cast);
    CHECK_THROWS_AS(std::any_cast<int>(std::any(1.5)), std::bad_any_cast);
}

TEST_CASE("thread_local variables are initialised, aligned and apart") {
    CHECK(std::ranges::count(zeroed_local, 0) == 1000);
    zeroed_local.fill('z');
    CHECK(initialised_local++ == 42);
    CHECK(initialised_local == 43);
    CHECK(aligned_local == 'a');
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&aligned_local);
    CHECK(address % 256 == 0);
    CHECK(constructed_local == std::string(40, 'x'));
}

TEST_CASE("initialisation that throws is tried again, and then never") {
    int attempts = 0;
    const auto fail_once = [&] { return ++attempts == 1 ? throw std::runtime_error("first") : attempts; };

    SECTION("a static local") {
        const auto get = [&] {
            static const int value = fail_once();
            return value;
        };
        CHECK_THROWS(get());
        CHECK(get() + get() == 4);
    }
    SECTION("call_once") {
        std::once_flag once;
        CHECK_THROWS(std::call_once(once, fail_once));
        std::call_once(once, fail_once);
        std::call_once(once, fail_once);
    }
    CHECK(attempts == 2);
}

TEST_CASE("locks keep their state") {
    std::timed_mutex plain;
    plain.lock();
    CHECK_FALSE(plain.try_lock());
    CHECK_FALSE(plain.try_lock_for(1ms));
    CHECK_THROWS_AS(plain.lock(), std::system_error);
    plain.unlock();
    CHECK(plain.try_lock());
    plain.unlock();

    std::recursive_mutex recursive;
    const std::scoped_lock outer(recursive);
    CHECK(std::unique_lock(recursive, std::try_to_lock).owns_lock());

    std::shared_mutex shared;
    const std::shared_lock reader(shared);
    CHECK(std::shared_lock(shared, std::try_to_lock).owns_lock());
    CHECK_FALSE(shared.try_lock());
}

TEST_CASE("a timed wait times out, and not early") {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    const auto deadline = std::chrono::steady_clock::now() + 30ms;
    CHECK_FALSE(std::condition_variable().wait_until(lock, deadline, [] { return false; }));
    CHECK(std::chrono::steady_clock::now() >= deadline);
}

TEST_CASE("futures work, but a second thread is refused") {
    CHECK(std::async([] { return 7; }).get() == 7);
    std::promise<int> promise;
    promise.set_value(8);
    CHECK(promise.get_future().get() == 8);
    CHECK_THROWS_AS(std::thread([] {}), std::system_error);
}
