// Pairs of functions whose instructions are counted: one through a wrapper, one written by hand with the same
// checks. Each gives its value, or minus an error code.

#include <r2/abi.hpp>

#include <cstring>

namespace {

namespace sys = r2::abi;

template <class T, class Value>
long flatten(const sys::Result<T>& result, Value value) {
    return result ? static_cast<long>(value(result)) : -std::to_underlying(result.error());
}

long flatten(const sys::Result<void>& result) {
    return flatten(result, [](auto&) { return 0; });
}

long size_of(const auto& result) {
    return flatten(result, [](auto& view) { return view->size(); });
}

constexpr long failed = 1'000'001;
constexpr long too_small = 1'000'002;
constexpr long too_long = 1'000'003;
constexpr long out_of_range = 1'000'005;

[[gnu::always_inline]] inline unsigned long trap(unsigned long number, auto first, auto second) {
    unsigned long third = 0;
    __asm__ volatile("int $0x7f" : "+a"(number), "+c"(third) : "D"(first), "S"(second) : "r9", "memory");
    return number;
}

long minus(unsigned long code) {
    return -static_cast<long>(code);
}

} // namespace

extern "C" {

unsigned long generated_ticks() {
    return sys::ticks();
}
unsigned long handwritten_ticks() {
    return trap(0x04, 0UL, 0UL);
}

void generated_write_pixel(std::uint16_t x, std::uint16_t y, std::uint32_t colour) {
    sys::write_pixel(x, y, colour);
}
void handwritten_write_pixel(std::uint16_t x, std::uint16_t y, std::uint32_t colour) {
    trap(0x12, std::uint64_t{x} << 16 | y, std::uint64_t{colour});
}

long generated_rtc_read() {
    return flatten(sys::rtc_read(), [](auto& time) { return time->year.get(); });
}
long handwritten_rtc_read() {
    std::array<unsigned char, 7> time{};
    if (const auto result = trap(0x02, 1UL, &time))
        return minus(result);
    std::uint16_t year = 0;
    std::memcpy(&year, &time[5], sizeof year);
    return year;
}

long generated_list_dir(const char* path, std::array<sys::VfsDirEntry, 64>& entries) {
    return size_of(sys::list_dir(path, entries));
}
long handwritten_list_dir(const char* path, void* entries) {
    if (std::strlen(path) > 63)
        return too_long;
    const auto result = trap(0x2d, path, entries);
    if (result == ~0UL)
        return failed;
    return result > 64 ? minus(result) : static_cast<long>(result);
}

long generated_blit_scaled(std::span<const std::uint32_t> pixels, std::uint16_t width, std::uint16_t height) {
    return flatten(sys::blit_scaled(pixels, width, height));
}
long handwritten_blit_scaled(const void* pixels, std::size_t count, std::uint16_t width,
                             std::uint16_t height) {
    if (count < std::size_t{width} * height)
        return too_small;
    if (width == 0 || height == 0)
        return out_of_range;
    return minus(trap(0x17, pixels, std::uint64_t{width} << 16 | height));
}

long generated_read_file_at(std::span<std::byte> buffer, std::uint64_t offset) {
    return size_of(sys::read_file_at("A.TXT", buffer, offset));
}
long handwritten_read_file_at(void* buffer, std::size_t length, std::uint64_t offset) {
    const std::array<std::uint64_t, 3> range{reinterpret_cast<std::uintptr_t>(buffer), offset, length};
    const auto result = trap(0x39, +"A.TXT", &range);
    if (result == ~0UL)
        return failed;
    return result > length ? minus(result) : static_cast<long>(result);
}

} // extern "C"
