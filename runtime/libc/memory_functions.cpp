// newlib's x86-64 memcpy and memset bypass the cache, and its memmove goes byte by byte. These use SSE2, the
// widest that r2 has, and no string instructions, which are slow under emulation.

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace {

using Chunk [[gnu::vector_size(16)]] = unsigned char;

struct Pair {
    Chunk low;
    Chunk high;
};

template <typename T>
[[gnu::always_inline]] inline T load(const std::byte* from) {
    T value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

template <typename T>
[[gnu::always_inline]] inline void store(std::byte* to, T value) {
    __builtin_memcpy(to, &value, sizeof value);
}

[[gnu::always_inline]] inline Pair load_pair(const std::byte* from) {
    return {load<Chunk>(from), load<Chunk>(from + sizeof(Chunk))};
}

[[gnu::always_inline]] inline void store_pair(std::byte* to, const Pair& pair) {
    store(to, pair.low);
    store(to + sizeof(Chunk), pair.high);
}

// Moves between one and two `T`s as a first and a last one, which may overlap.
template <typename T>
[[gnu::always_inline]] inline void move_ends(std::byte* to, const std::byte* from, std::size_t size) {
    const T first = load<T>(from);
    const T last = load<T>(from + size - sizeof(T));
    store(to, first);
    store(to + size - sizeof(T), last);
}

} // namespace

extern "C" void* memmove(void* destination, const void* source, std::size_t size) {
    auto* to = static_cast<std::byte*>(destination);
    const auto* from = static_cast<const std::byte*>(source);
    if (size > sizeof(Pair)) {
        const std::size_t last = size - sizeof(Pair);
        if (reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from) >= size) {
            const Pair end = load_pair(from + last);
            for (std::size_t at = 0; at < last; at += sizeof(Pair)) {
                store_pair(to + at, load_pair(from + at));
            }
            store_pair(to + last, end);
        } else {
            const Pair start = load_pair(from);
            for (std::size_t end = size; end > sizeof(Pair); end -= sizeof(Pair)) {
                store_pair(to + end - sizeof(Pair), load_pair(from + end - sizeof(Pair)));
            }
            store_pair(to, start);
        }
    } else if (size >= sizeof(Chunk)) {
        move_ends<Chunk>(to, from, size);
    } else if (size >= sizeof(std::uint64_t)) {
        move_ends<std::uint64_t>(to, from, size);
    } else if (size >= sizeof(std::uint32_t)) {
        move_ends<std::uint32_t>(to, from, size);
    } else if (size >= sizeof(std::uint16_t)) {
        move_ends<std::uint16_t>(to, from, size);
    } else if (size != 0) {
        *to = *from;
    }
    return destination;
}

extern "C" [[gnu::alias("memmove")]] void* memcpy(void* destination, const void* source, std::size_t size);

extern "C" void* memset(void* destination, int value, std::size_t size) {
    auto* to = static_cast<std::byte*>(destination);
    if (size < sizeof(Chunk)) {
        while (size != 0) {
            to[--size] = static_cast<std::byte>(value);
        }
        return destination;
    }
    const Chunk chunk = Chunk{} + static_cast<unsigned char>(value);
    for (std::size_t at = 0; at + sizeof(Pair) <= size; at += sizeof(Pair)) {
        store_pair(to + at, {chunk, chunk});
    }
    store(to + size - sizeof(Chunk) - (size & sizeof(Chunk) ? size % sizeof(Chunk) : 0), chunk);
    store(to + size - sizeof(Chunk), chunk);
    return destination;
}
