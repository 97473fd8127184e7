#include <catch2/catch.hpp>

#include "raw_calls.hpp"

using namespace sim_test;

namespace {

constexpr std::size_t width = 1024;
constexpr std::size_t height = 768;

/// Room for the whole screen, which is larger than a program's frame.
template <class T>
std::span<T> scratch() {
    static void* const memory = abi::malloc(width * height * 4).value();
    return {static_cast<T*>(memory), width * height * 4 / sizeof(T)};
}

std::uint32_t pixel(std::size_t x, std::size_t y) {
    REQUIRE(abi::capture_fb(scratch<std::uint32_t>()));
    return scratch<std::uint32_t>()[(y * width) + x];
}

constexpr std::array<std::uint8_t, 768> palette{0, 0, 0, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66};

} // namespace

TEST_CASE("a scaled blit stretches over the screen") {
    const std::array<std::uint32_t, 4> corners{1, 2, 3, 4};
    REQUIRE(abi::blit_scaled(corners, 2, 2));
    CHECK(pixel(511, 383) == 1);
    CHECK(pixel(512, 383) == 2);
    CHECK(pixel(511, 384) == 3);
    CHECK(pixel(1023, 767) == 4);

    abi::write_pixel(3, 5, 0xabcdef);
    abi::write_pixel(1024, 0, 0xabcdef);
    CHECK(pixel(3, 5) == 0xabcdef);
    CHECK(pixel(0, 1) == 1);
}

TEST_CASE("write_vga draws unscaled, with its own default palette") {
    static std::array<std::uint8_t, 64000> indices;
    indices.back() = 17;
    REQUIRE(call(number::write_vga, indices.data(), 0) == ok);
    CHECK(pixel(319, 199) == 0x000033);
    indices.back() = 1;
    REQUIRE(call(number::write_vga, indices.data(), palette.data()) == ok);
    CHECK(pixel(319, 199) == 0x112233);
}

TEST_CASE("an indexed frame is centred at a whole scale") {
    const std::array<std::uint8_t, 4> indices{1, 2, 2, 1};
    REQUIRE(abi::blit_indexed_clear(indices, palette, 2, 2, 0, 1));
    CHECK(pixel(127, 0) == 0);
    CHECK(pixel(128, 0) == 0x112233);
    CHECK(pixel(895, 383) == 0x445566);
    CHECK(pixel(128, 384) == 0);
    REQUIRE(abi::blit_indexed(indices, palette, 2, 2, 1, 99));
    CHECK(pixel(128, 767) == 0x445566);
    CHECK(abi::blit_indexed(scratch<std::uint8_t>(), palette, 1025, 1, 0, 1).error() ==
          abi::Error::invalid_input);
}

TEST_CASE("a published frame is captured once") {
    const std::array<std::uint8_t, 1> index{2};
    CHECK_FALSE(abi::blit_indexed_publish(index, palette, 1, 1, 0, 1));
    REQUIRE(abi::blit_indexed_begin());
    REQUIRE(abi::blit_indexed_publish(index, palette, 1, 1, 0, 1));

    const auto triples = scratch<std::uint8_t>();
    abi::FbCaptureInfo info{};
    REQUIRE(abi::capture_rgb24_if_changed(triples, 640, 480, info));
    CHECK(info.flags == 1);
    CHECK(triples[0] == 0x44);
    CHECK(abi::capture_rgb24_if_changed(triples, 640, 480, info).error() == abi::Error::unchanged);

    REQUIRE(abi::capture_rgb24_if_changed(triples, 2, 1, info));
    CHECK(info.frame_id == 0);
    CHECK(triples[5] == 0x66);
}
