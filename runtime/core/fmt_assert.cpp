#include <cassert>

#include <fmt/core.h>

// Even <fmt/core.h> refers to this, so it stands apart from the rest of the library.
void fmt::detail::assert_fail(const char* file, int line, const char* message) {
    __assert_func(file, line, "fmt", message);
}
