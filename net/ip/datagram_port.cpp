#include "ip/datagram_port.hpp"

#include <utility>

#include "ip/reassembler.hpp"
#include "wire/udp.hpp"

namespace r2::net::detail {

static_assert(DatagramSocket::max_payload + wire::UdpDatagram::header_size == max_datagram_size);

Result<> DatagramPort::send(Endpoint to, Bytes payload) noexcept {
    const bool is_udp = protocol_ == wire::Protocol::udp;
    if (payload.size() > DatagramSocket::max_payload) {
        return fail(Error::message_too_long);
    }
    if (is_udp && to.port == 0) {
        return fail(Error::invalid_address);
    }
    const Result<Ipv4Address> source = ip_.source_for(to.address);
    if (!source) {
        return fail(source.error());
    }
    last_destination_ = to;
    error_.reset();
    const wire::Ipv4Header header{*source, to.address, protocol_};
    if (is_udp) {
        ip_.send(header, wire::UdpDatagram{number_, to.port, payload}.header(header), payload);
    } else {
        ip_.send(header, {wire::IcmpMessage::Type::echo_request, 0, number_, to.port, payload});
    }
    return {};
}

Result<Datagram> DatagramPort::receive(std::span<std::byte> buffer) noexcept {
    if (queue_.empty()) {
        return fail(
            std::exchange(error_, {}).value_or(ip_.is_down() ? Error::network_down : Error::would_block));
    }
    Envelope envelope;
    const std::size_t size = queue_.pop(std::as_writable_bytes(std::span{&envelope, 1}), buffer);
    return Datagram{.from = {envelope.address, envelope.port},
                    .payload = buffer.first(std::min(size, buffer.size())),
                    .time_to_live = static_cast<std::uint8_t>(envelope.time_to_live),
                    .truncated = size > buffer.size()};
}

void DatagramPort::deliver(const wire::Ipv4Header& header, std::uint16_t source_port,
                           Bytes payload) noexcept {
    const Envelope envelope{header.source, source_port, header.time_to_live};
    if (queue_.push(std::as_bytes(std::span{&envelope, 1}), payload, limit_)) {
        wake();
    }
}

void DatagramPort::report(Endpoint destination, Error error) noexcept {
    // An echo's "port" is its sequence number, and an earlier request's failure speaks for the same host.
    if (destination.address == last_destination_.address &&
        (destination.port == last_destination_.port || protocol_ == wire::Protocol::icmp)) {
        error_ = error;
        wake();
    }
}

} // namespace r2::net::detail
