#pragma once

#include <r2/abi/kernel/handlers.hpp>

#include "sim/system.hpp"

namespace r2run::sim {

using abi::kernel::UserAddress;

/// The base of the classes that each implement one topic of the generated interface.
class CallGroup : public virtual abi::kernel::Handlers {
public:
    explicit CallGroup(System& system) : system_(&system) {}

protected:
    [[nodiscard]] System& system() const { return *system_; }
    [[nodiscard]] const Profile& profile() const { return system_->profile; }
    [[nodiscard]] Process& caller() const { return system_->caller(); }

    /// Fails with invalid_input if the kernel would refuse the pointer.
    [[nodiscard]] Result<std::span<std::byte>> buffer_at(UserAddress address, std::size_t size) const {
        return system_->caller_memory.buffer(address, size);
    }

private:
    System* system_;
};

} // namespace r2run::sim
