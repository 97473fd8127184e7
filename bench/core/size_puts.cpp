#include <cstdio>

int main() {
    std::puts("Hello from C++ on r2!");
}
