#pragma once

#include <r2/net/link.hpp>

#include "link/kernel_ports.hpp"

namespace r2::net::detail {

/// Ethernet through the kernel's network card, as its driver or as a guest beside one.
class CardLink : public Link {
public:
    explicit CardLink(bool is_driver) noexcept;
    ~CardLink() override;

    /// The kernel has one queue for each program, so a second link would steal the first one's frames.
    [[nodiscard]] static bool exists() noexcept { return exists_; }

    [[nodiscard]] InterfaceOptions describe() const override;
    [[nodiscard]] std::span<const std::byte> receive(Time now) override;
    [[nodiscard]] Time next_poll(Time now) const override;
    void transmit(std::span<const std::byte> frame) override;

    [[nodiscard]] Stored stored() const override;
    void publish(const Settings& settings, bool leased) override;

    [[nodiscard]] Result<> bind_port(std::uint16_t port) override { return ports_.bind(port); }
    void unbind_port(std::uint16_t port) override { ports_.unbind(port); }

    [[nodiscard]] Result<std::uint16_t> bind_any_port(std::uint64_t random) override {
        return ports_.bind_any(random);
    }

protected:
    [[nodiscard]] bool is_driver() const noexcept { return is_driver_; }
    [[nodiscard]] const kernel::Ports& ports() const noexcept { return ports_; }

private:
    static inline constinit bool exists_ = false;

    bool is_driver_;
    MacAddress mac_;
    kernel::Ports ports_;
};

} // namespace r2::net::detail
