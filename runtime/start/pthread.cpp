// POSIX threads for a program that has only one. Locks work; starting a second thread fails.

#include <r2/panic.hpp>

#include <cerrno>
#include <ctime>
#include <pthread.h>

namespace {

// A mutex is one word: how often it is held, and whether it may be held more than once.
constexpr pthread_mutex_t recursive = 1U << 31U;

pthread_mutex_t& state(pthread_mutex_t* mutex) {
    if (*mutex == PTHREAD_MUTEX_INITIALIZER) {
        *mutex = 0;
    }
    return *mutex;
}

int time_out_at(const timespec& deadline) {
    constexpr long second = 1'000'000'000;
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    timespec rest{deadline.tv_sec - now.tv_sec, deadline.tv_nsec - now.tv_nsec};
    if (rest.tv_nsec < 0) {
        rest = {rest.tv_sec - 1, rest.tv_nsec + second};
    }
    if (rest.tv_sec >= 0) {
        nanosleep(&rest, nullptr);
    }
    return ETIMEDOUT;
}

} // namespace

extern "C" {

int pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) {
    return EAGAIN; // The one error at which std::async falls back to a deferred call.
}

int pthread_join(pthread_t, void**) {
    return ESRCH;
}

int pthread_detach(pthread_t) {
    return ESRCH;
}

pthread_t pthread_self() {
    return 1;
}

int pthread_equal(pthread_t a, pthread_t b) {
    return a == b;
}

int pthread_once(pthread_once_t* once, void (*initialise)()) {
    // Marked afterwards, so that a call which throws is tried again.
    if (once->init_executed == 0) {
        initialise();
        once->init_executed = 1;
    }
    return 0;
}

int pthread_mutexattr_init(pthread_mutexattr_t* attributes) {
    *attributes = {};
    return 0;
}

int pthread_mutexattr_settype(pthread_mutexattr_t* attributes, int type) {
    attributes->recursive = type == PTHREAD_MUTEX_RECURSIVE;
    return 0;
}

int pthread_mutexattr_destroy(pthread_mutexattr_t*) {
    return 0;
}

int pthread_mutex_init(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes) {
    *mutex = attributes != nullptr && attributes->recursive != 0 ? recursive : 0;
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t*) {
    return 0;
}

int pthread_mutex_trylock(pthread_mutex_t* mutex) {
    if (state(mutex) == 1) {
        return EBUSY;
    }
    ++*mutex;
    return 0;
}

int pthread_mutex_lock(pthread_mutex_t* mutex) {
    return pthread_mutex_trylock(mutex) == 0 ? 0 : EDEADLK;
}

int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) {
    return pthread_mutex_trylock(mutex) == 0 ? 0 : time_out_at(*deadline);
}

int pthread_mutex_unlock(pthread_mutex_t* mutex) {
    if ((state(mutex) & ~recursive) == 0) {
        return EPERM;
    }
    --*mutex;
    return 0;
}

int pthread_cond_init(pthread_cond_t*, const pthread_condattr_t*) {
    return 0;
}

int pthread_cond_destroy(pthread_cond_t*) {
    return 0;
}

int pthread_cond_signal(pthread_cond_t*) {
    return 0;
}

int pthread_cond_broadcast(pthread_cond_t*) {
    return 0;
}

int pthread_cond_wait(pthread_cond_t*, pthread_mutex_t*) {
    r2::panic("deadlock: waiting for another thread, and r2 has none");
}

int pthread_cond_timedwait(pthread_cond_t*, pthread_mutex_t*, const timespec* deadline) {
    return time_out_at(*deadline);
}

// Each key is the index of its one value. No thread ever ends, so no destructor runs.
namespace {
constexpr pthread_key_t key_limit = 128;
pthread_key_t key_count = 0;
const void* key_values[key_limit];
} // namespace

int pthread_key_create(pthread_key_t* key, void (*)(void*)) {
    if (key_count == key_limit) {
        return EAGAIN;
    }
    *key = key_count++;
    return 0;
}

int pthread_key_delete(pthread_key_t) {
    return 0;
}

void* pthread_getspecific(pthread_key_t key) {
    return const_cast<void*>(key_values[key]);
}

int pthread_setspecific(pthread_key_t key, const void* value) {
    key_values[key] = value;
    return 0;
}
}
