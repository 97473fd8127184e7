#pragma once

namespace r2::net {

/// Tells a socket's owner that an operation which would have blocked may now succeed or fail.
///
/// It is called in the middle of the interface's work, sometimes without cause. It may only take a note, such
/// as making a task ready; it must not use the interface or any socket.
struct Waker {
    void (*function)(void* context) = nullptr;
    void* context = nullptr;

    void operator()() const {
        if (function != nullptr) {
            function(context);
        }
    }
};

} // namespace r2::net
