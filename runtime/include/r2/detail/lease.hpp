#pragma once

#include <r2/detail/exit_hook.hpp>

#include <utility>

namespace r2::detail {

/// Something of the machine's that the kernel does not put back when a program ends.
/// It has static storage: `constinit Device speaker{silence};`.
class Device {
public:
    constexpr explicit Device(ExitHook::Action release) noexcept : release_(release), hook_(release) {}

    [[nodiscard]] bool in_use() const noexcept { return leases_ > 0; }

private:
    friend class Lease;

    ExitHook::Action release_;
    ExitHook hook_;
    unsigned leases_ = 0;
};

/// Keeps a device in use. It is released when its last lease ends, or else when the program does.
class Lease {
public:
    explicit Lease(Device& device) noexcept : device_(&device) {
        if (device.leases_++ == 0) {
            device.hook_.arm();
        }
    }

    Lease(Lease&& other) noexcept : device_(std::exchange(other.device_, nullptr)) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    Lease& operator=(Lease&& other) noexcept {
        Lease old(std::move(other));
        std::swap(device_, old.device_);
        return *this;
    }

    ~Lease() {
        if (device_ != nullptr && --device_->leases_ == 0) {
            device_->hook_.disarm();
            device_->release_();
        }
    }

private:
    Device* device_;
};

} // namespace r2::detail
