#pragma once

#include <r2/io.hpp>
#include <r2/net/link.hpp>

#include "link/slip_decoder.hpp"

namespace r2::net::detail {

/// SLIP over COM1. The kernel encodes what is sent, but hands over what arrives byte by byte.
class SerialLink final : public Link {
public:
    explicit SerialLink(io::SerialPort port) noexcept : port_(std::move(port)) {}

    [[nodiscard]] InterfaceOptions describe() const override;
    [[nodiscard]] std::span<const std::byte> receive(Time now) override;
    [[nodiscard]] Time next_poll(Time now) const override;
    void transmit(std::span<const std::byte> frame) override;
    [[nodiscard]] Stored stored() const override;

private:
    io::SerialPort port_;
    SlipDecoder decoder_;
    Time busy_until_{};
};

} // namespace r2::net::detail
