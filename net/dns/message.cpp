#include "dns/message.hpp"

#include <algorithm>
#include <optional>

#include <r2/net/byte_order.hpp>

namespace r2::net::dns {
namespace {

using Kind = Reply::Kind;
using Message = std::span<const std::byte>;

namespace header {
constexpr std::size_t id = 0;
constexpr std::size_t flags = 2;
constexpr std::size_t questions = 4;
constexpr std::size_t answers = 6;
constexpr std::size_t size = 12;
} // namespace header

namespace flag {
constexpr unsigned response = 0x8000;
constexpr unsigned opcode = 0x7800;
constexpr unsigned truncated = 0x0200;
constexpr unsigned recursion_desired = 0x0100;
constexpr unsigned status = 0x000f;
} // namespace flag

constexpr unsigned status_success = 0;
constexpr unsigned status_no_such_name = 3;

// A record's type and class, as one number.
constexpr std::uint32_t internet_address = 0x0001'0001;
constexpr std::uint32_t internet_alias = 0x0005'0001;

constexpr unsigned max_aliases = 16;

struct Record {
    Name owner;
    std::uint32_t type = 0;
    std::chrono::seconds time_to_live{};
    std::size_t data = 0; ///< An offset, since a name in the data may point anywhere in the message.
    std::size_t end = 0;
};

std::uint16_t field(Message message, std::size_t offset) {
    return load_big_endian<std::uint16_t>(&message[offset]);
}

std::optional<Record> read_record(Message message, std::size_t offset) {
    constexpr std::size_t fixed_size = 10;
    const auto owner = Name::read(message, offset);
    if (!owner || message.size() - offset < fixed_size) {
        return std::nullopt;
    }
    const std::size_t data = offset + fixed_size;
    const std::size_t end = data + field(message, offset + 8);
    if (end > message.size()) {
        return std::nullopt;
    }
    // RFC 2181, section 8: with its top bit set, it counts as zero.
    const auto seconds = static_cast<std::int32_t>(load_big_endian<std::uint32_t>(&message[offset + 4]));
    return Record{*owner, load_big_endian<std::uint32_t>(&message[offset]),
                  std::chrono::seconds{std::max(seconds, 0)}, data, end};
}

/// Where the answers start, if the message repeats our question.
std::optional<std::size_t> skip_question(const Name& asked, Message message) {
    std::size_t offset = header::size;
    if (field(message, header::questions) != 1 || Name::read(message, offset) != asked ||
        message.size() - offset < sizeof internet_address ||
        load_big_endian<std::uint32_t>(&message[offset]) != internet_address) {
        return std::nullopt;
    }
    return offset + sizeof internet_address;
}

/// One pass over the answers: collects the addresses of `reply.next.name`, or follows its alias.
Kind search_answers(Message message, std::size_t offset, Reply& reply) {
    Answer& answer = reply.answer;
    std::optional<Name> target;
    for (unsigned left = field(message, header::answers); left > 0; --left) {
        const auto record = read_record(message, offset);
        if (!record) {
            return Kind::malformed;
        }
        offset = record->end;
        if (record->owner != reply.next.name) {
            continue;
        }
        if (record->type == internet_alias) {
            std::size_t end = record->data;
            target = Name::read(message, end);
            if (!target || end != record->end) {
                return Kind::malformed;
            }
        } else if (record->type != internet_address) {
            continue;
        } else if (record->end - record->data != sizeof(std::uint32_t)) {
            return Kind::malformed;
        } else if (answer.count < Answer::max_addresses) {
            std::span(answer.storage)[answer.count++] =
                Ipv4Address(load_big_endian<std::uint32_t>(&message[record->data]));
        }
        answer.time_to_live = std::min(answer.time_to_live, record->time_to_live);
    }
    if (answer.count > 0) {
        return Kind::addresses;
    }
    if (!target) {
        return Kind::no_address;
    }
    reply.next.name = *target;
    return ++reply.next.aliases_followed > max_aliases ? Kind::malformed : Kind::alias;
}

Kind judge(const Question& question, Message message, Reply& reply) {
    if (message.size() < header::size || field(message, header::id) != question.id) {
        return Kind::unrelated;
    }
    const unsigned flags = field(message, header::flags);
    if ((flags & (flag::response | flag::opcode)) != flag::response) {
        return Kind::unrelated;
    }
    const unsigned status = flags & flag::status;
    if (status != status_success && status != status_no_such_name) {
        return Kind::server_failure; // Such a reply need not repeat the question.
    }
    const auto answers = skip_question(question.name, message);
    if (!answers) {
        return Kind::unrelated; // RFC 5452, section 9.1.
    }
    if ((flags & flag::truncated) != 0) {
        return Kind::truncated;
    }
    if (status == status_no_such_name) {
        return Kind::no_such_name;
    }
    // Records come in any order, so each alias takes a pass of its own.
    Kind kind = Kind::alias;
    while (kind == Kind::alias) {
        kind = search_answers(message, *answers, reply);
    }
    const bool moved = reply.next.aliases_followed > question.aliases_followed;
    return kind == Kind::no_address && moved ? Kind::alias : kind;
}

} // namespace

std::span<std::byte> write_query(const Question& question,
                                 std::span<std::byte, max_query_size> buffer) noexcept {
    const auto name = question.name.wire();
    const auto query = buffer.first(header::size + name.size() + sizeof internet_address);
    std::ranges::fill(query, std::byte{});
    store_big_endian<std::uint16_t>(&query[header::id], question.id);
    store_big_endian<std::uint16_t>(&query[header::flags], flag::recursion_desired);
    store_big_endian<std::uint16_t>(&query[header::questions], 1);
    std::ranges::copy(name, &query[header::size]);
    store_big_endian<std::uint32_t>(&query[header::size + name.size()], internet_address);
    return query;
}

Reply read_reply(const Question& question, std::span<const std::byte> message) noexcept {
    Reply reply{.kind = Kind::unrelated, .next = question, .answer = {}};
    reply.kind = judge(question, message, reply);
    return reply;
}

} // namespace r2::net::dns
