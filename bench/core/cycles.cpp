// Prints the cycle counter, from which bench.py learns its rate.

#include <x86gprintrin.h>

#include <r2/print.hpp>

int main() {
    r2::println("{}", __rdtsc());
}
