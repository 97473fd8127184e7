#include <catch2/catch.hpp>

#include "greeting.hpp"

TEST_CASE("a greeting names whom it greets") {
    CHECK(greeting("world") == "Hello, world!");
    CHECK(greeting("") == "Hello, stranger!");
}
