#pragma once

#include <r2/detail/exit_hook.hpp>

#include <memory>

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

private:
    struct End {
        void operator()(Device* device) const noexcept {
            if (--device->leases_ == 0) {
                device->hook_.disarm();
                device->release_();
            }
        }
    };

    std::unique_ptr<Device, End> device_;
};

} // namespace r2::detail
