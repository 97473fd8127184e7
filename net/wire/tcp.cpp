#include "wire/tcp.hpp"

#include <algorithm>

namespace r2::net::wire {
namespace {

enum class Kind : std::uint8_t {
    end = 0,
    padding = 1,
    mss = 2,
    window_scale = 3,
    sack_permitted = 4,
    sack = 5
};

constexpr std::size_t kind_and_size = 2;
constexpr std::size_t sack_block_size = 8;

void read_option(TcpHeaderOptions& options, Kind kind, Bytes value) noexcept {
    if (kind == Kind::mss && value.size() == 2) {
        options.mss = load16(value.data());
    } else if (kind == Kind::window_scale && value.size() == 1) {
        options.window_scale = std::min(load8(value.data()), TcpHeaderOptions::max_window_scale);
    } else if (kind == Kind::sack_permitted && value.empty()) {
        options.sack_permitted = true;
    } else if (kind == Kind::sack && value.size() % sack_block_size == 0) {
        for (; !value.empty() && options.sack_count != TcpHeaderOptions::max_sack_blocks;
             value = value.subspan(sack_block_size)) {
            options.sack_blocks[options.sack_count++] = {{load32(value.data())}, {load32(value.data() + 4)}};
        }
    }
}

/// Starts an option, padded in front to a multiple of four bytes, and returns where its value goes.
std::byte* begin_option(std::byte*& at, Kind kind, std::size_t value_size) noexcept {
    const std::size_t size = kind_and_size + value_size;
    at = std::fill_n(at, (4 - size % 4) % 4, static_cast<std::byte>(Kind::padding));
    store8(at, static_cast<std::uint8_t>(kind));
    store8(at + 1, size);
    at += size;
    return at - value_size;
}

} // namespace

TcpHeaderOptions TcpHeaderOptions::parse(Bytes bytes) noexcept {
    TcpHeaderOptions options;
    while (bytes.size() >= kind_and_size) {
        const Kind kind{load8(bytes.data())};
        std::size_t size = 1;
        if (kind != Kind::padding) {
            size = load8(bytes.data() + 1);
            if (kind == Kind::end || size < kind_and_size || size > bytes.size()) {
                break;
            }
            read_option(options, kind, bytes.subspan(kind_and_size, size - kind_and_size));
        }
        bytes = bytes.subspan(size);
    }
    return options;
}

Bytes TcpHeaderOptions::emit(std::span<std::byte, max_size> to) const noexcept {
    std::byte* at = to.data();
    if (sack_count != 0) {
        std::byte* value = begin_option(at, Kind::sack, sack_count * sack_block_size);
        for (const SeqRange block : sacks()) {
            store32(value, block.begin.value);
            store32(value + 4, block.end.value);
            value += sack_block_size;
        }
        return {to.data(), at};
    }
    if (mss != 0) {
        store16(begin_option(at, Kind::mss, 2), mss);
    }
    if (window_scale) {
        store8(begin_option(at, Kind::window_scale, 1), *window_scale);
    }
    if (sack_permitted) {
        begin_option(at, Kind::sack_permitted, 0);
    }
    return {to.data(), at};
}

} // namespace r2::net::wire
