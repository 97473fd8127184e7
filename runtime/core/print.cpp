// A private copy of {fmt} that cannot throw, so that printing does not link the unwinder.
//
// The file is compiled with -fno-exceptions and -fwhole-program. The latter makes every function here but
// `vprint` local, so `fmt::format` elsewhere in a program still throws. These declarations, which must come
// before any use, reroute what the copy would otherwise take from the standard libraries.

#include <cstddef>

void* operator new(std::size_t) __asm__("r2_print_allocate");
extern "C" int snprintf(char*, std::size_t, const char*, ...) __asm__("r2_print_hex_float");
namespace std {
void __throw_bad_alloc() __asm__("r2_print_out_of_memory");
void __throw_bad_array_new_length() __asm__("r2_print_out_of_memory");
void __throw_length_error(const char*) __asm__("r2_print_fail");
void __throw_logic_error(const char*) __asm__("r2_print_fail");
} // namespace std

extern "C" {
[[noreturn]] static void r2_print_fail(const char* reason);
}
[[noreturn]] void r2_print_fail(const auto& exception) {
    r2_print_fail(exception.what());
}

#define FMT_HEADER_ONLY
#define FMT_INLINE inline
#define FMT_STATIC_THOUSANDS_SEPARATOR '\0'
#define FMT_ASSERT(condition, message) static_cast<void>(0)
#define FMT_THROW(exception)                                                                                 \
    do {                                                                                                     \
        using format_error [[maybe_unused]] = const char*;                                                   \
        r2_print_fail(exception);                                                                            \
    } while (false)

#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include <r2/panic.hpp>
#include <r2/print.hpp>

namespace {

r2::detail::HexFloatPrinter hex_float_printer = nullptr;

/// Passes text on as it comes, so output of any length needs no heap.
class ConsoleBuffer final : public fmt::detail::buffer<char> {
public:
    ConsoleBuffer() noexcept { set(storage_.data(), storage_.size()); }

    void drain() {
        r2::console::write({data(), size()});
        clear();
    }

private:
    void grow(std::size_t /*capacity*/) override {
        if (size() == capacity()) {
            drain();
        }
    }

    std::array<char, 256> storage_;
};

} // namespace

extern "C" {

[[gnu::used]] static void r2_print_fail(const char* reason) {
    r2::panic({"r2::print: ", reason});
}

[[gnu::used]] static void r2_print_out_of_memory() {
    r2_print_fail("out of memory");
}

[[gnu::used]] static void* r2_print_allocate(std::size_t size) {
    void* block = std::malloc(size);
    if (block == nullptr) {
        r2_print_out_of_memory();
    }
    return block;
}

[[gnu::used]] static int r2_print_hex_float(char* buffer, std::size_t size, const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int length = hex_float_printer(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

} // extern "C"

[[gnu::externally_visible]] void r2::detail::vprint(fmt::string_view format, fmt::format_args arguments,
                                                    HexFloatPrinter hex_floats) {
    if (hex_floats != nullptr) {
        hex_float_printer = hex_floats;
    }
    ConsoleBuffer buffer;
    fmt::detail::vformat_to(buffer, format, arguments);
    buffer.drain();
}
