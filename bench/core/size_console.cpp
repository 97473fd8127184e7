#include <r2/console.hpp>

int main() {
    r2::console::write_line("Hello from C++ on r2!");
}
