#pragma once

#include <r2/video/canvas.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

namespace r2::video {

template <Pixel From, Pixel To, typename Convert>
void convert_pixels(std::span<const From> source, std::span<To> target, Convert to_target) noexcept {
    std::size_t done = 0;
    if constexpr (sizeof(From) == 1 && sizeof(To) == 4) {
        // Memory accesses are what costs under emulation, so this reads eight pixels and writes two at a
        // time.
        for (; done + 8 <= source.size(); done += 8) {
            std::uint64_t eight = 0;
            std::memcpy(&eight, &source[done], sizeof eight);
#pragma GCC unroll 4
            for (std::size_t pair = 0; pair < 4; ++pair, eight >>= 16U) {
                const std::uint64_t left = to_target(static_cast<From>(eight)).packed();
                const std::uint64_t right = to_target(static_cast<From>(eight >> 8U)).packed();
                const std::uint64_t two = left | right << 32U;
                std::memcpy(static_cast<void*>(&target[done + 2 * pair]), &two, sizeof two);
            }
        }
    }
    std::ranges::transform(source.subspan(done), target.subspan(done).begin(), to_target);
}

/// Makes `target` a copy of `source` at `size`, by nearest neighbour, with each pixel converted.
template <Pixel From, Pixel To, typename Convert>
const Canvas<To>& convert(const Canvas<From>& source, Canvas<To>& target, Size size, Convert to_target) {
    if (target.size() != size) {
        target = Canvas<To>(Size()); // frees the old pixels first
        target = Canvas<To>(size);
    }
    if (source.size() == size) {
        convert_pixels(source.pixels(), target.pixels(), to_target);
        return target;
    }
    const auto wide = [](int value) { return static_cast<std::uint64_t>(value); };
    // In 32.32 fixed point, rounded up so that whole factors are exact.
    const std::uint64_t step = ((wide(source.width()) << 32U) + wide(size.width) - 1) / wide(size.width);
    for (int y = 0; y < size.height; ++y) {
        const auto row = source.row(static_cast<int>(wide(y) * wide(source.height()) / wide(size.height)));
        std::uint64_t position = 0;
        for (To& pixel : target.row(y)) {
            pixel = to_target(row[position >> 32U]);
            position += step;
        }
    }
    return target;
}

} // namespace r2::video
