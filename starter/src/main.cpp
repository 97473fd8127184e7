#include <r2/print.hpp>

#include "greeting.hpp"

int main(int argc, char** argv) {
    r2::println("{}", greeting(argc > 1 ? argv[1] : ""));
}
