// Ends with files still open.

#include <cstdio>
#include <cstdlib>
#include <string>

#include <r2/fs.hpp>

int main() {
    std::fputs(std::string(512, 's').c_str(), std::fopen("SECTOR.TXT", "w"));
    std::fputs("short", std::fopen("SHORT.TXT", "w"));

    auto replacement = r2::fs::Replacement::begin("KEEP.TXT");
    static_cast<void>(replacement->write(std::string(100'000, 'x')));
    std::exit(0);
}
