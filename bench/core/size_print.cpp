#include <r2/print.hpp>

int main(int argc, char** /*argv*/) {
    r2::print("Hello from C++ on r2! {}\n", argc * 3.14);
}
