#include <catch2/catch.hpp>

#include <cfenv>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstdio>
#include <iomanip>
#include <numbers>
#include <random>
#include <set>
#include <sstream>

namespace {

/// Keeps the compiler from computing a result in the library's place.
template <typename T>
T opaque(T value) {
    const volatile T copy = value;
    return copy;
}

template <typename T>
T ulps_between(T actual, T expected) {
    return std::abs(actual - expected) /
           (std::nextafter(std::abs(expected), T{HUGE_VALF}) - std::abs(expected));
}

// GCC folds a call on constants with correct rounding, which makes it the reference.
#define CHECK_UNARY(function, value)                                                                         \
    {                                                                                                        \
        constexpr auto x = static_cast<TestType>(value);                                                     \
        CHECK(ulps_between(std::function(opaque(x)), std::function(x)) <= 4);                                \
    }
#define CHECK_BINARY(function, first, second)                                                                \
    {                                                                                                        \
        constexpr auto x = static_cast<TestType>(first), y = static_cast<TestType>(second);                  \
        CHECK(ulps_between(std::function(opaque(x), opaque(y)), std::function(x, y)) <= 4);                  \
    }

} // namespace

TEMPLATE_TEST_CASE("<cmath> is precise to the last few bits", "", float, double, long double) {
    CHECK_UNARY(sin, 1e6L / 3)
    CHECK_UNARY(cos, 0.7L)
    CHECK_UNARY(tan, 1.3L)
    CHECK_UNARY(asin, 0.3L)
    CHECK_UNARY(acos, 0.3L)
    CHECK_UNARY(atan, 2.3L)
    CHECK_UNARY(sinh, 1.7L)
    CHECK_UNARY(cosh, 1.7L)
    CHECK_UNARY(tanh, 0.4L)
    CHECK_UNARY(asinh, 1.7L)
    CHECK_UNARY(acosh, 1.7L)
    CHECK_UNARY(atanh, 0.4L)
    CHECK_UNARY(exp, 10.1L)
    CHECK_UNARY(exp2, 10.1L)
    CHECK_UNARY(expm1, 1e-5L)
    CHECK_UNARY(log, 10.1L)
    CHECK_UNARY(log2, 10.1L)
    CHECK_UNARY(log10, 10.1L)
    CHECK_UNARY(log1p, 1e-5L)
    CHECK_UNARY(sqrt, 2.1L)
    CHECK_UNARY(cbrt, 2.1L)
    CHECK_UNARY(erf, 0.6L)
    CHECK_UNARY(erfc, 1.6L)
    CHECK_UNARY(tgamma, 4.3L)
    CHECK_BINARY(pow, 2.1L, 7.3L)
    CHECK_BINARY(atan2, 2.1L, -7.3L)
    CHECK_BINARY(hypot, 2.1L, 7.3L)
    CHECK_BINARY(fmod, 100.1L, 7.3L)
    CHECK_BINARY(remainder, 100.1L, 7.3L)
    CHECK_BINARY(fdim, 100.1L, 7.3L)
    CHECK(ulps_between(std::lgamma(opaque<TestType>(11)), std::log(TestType{3'628'800})) <= 4);
}

TEMPLATE_TEST_CASE("exact functions are exact", "", float, double, long double) {
    using T = TestType;
    constexpr T epsilon = std::numeric_limits<T>::epsilon();
    CHECK(std::fma(opaque(1 + epsilon), 1 - epsilon, T{-1}) == -epsilon * epsilon);
    CHECK(std::nexttoward(opaque<T>(1), 2.0L) == 1 + epsilon);
    CHECK(std::ilogb(opaque(std::numeric_limits<T>::max())) == std::numeric_limits<T>::max_exponent - 1);
    CHECK(std::scalbln(opaque<T>(3), 4) == 48);
    CHECK(std::round(opaque<T>(-2.5)) == -3);
    CHECK(std::llrint(opaque<T>(2.5)) == 2);
    int quotient = 0;
    CHECK(std::remquo(opaque<T>(29), T{8}, &quotient) == -3);
    CHECK(quotient == 4);
    CHECK(std::isnan(std::log(opaque<T>(-1))));
}

TEST_CASE("complex and special functions, and the floating-point environment") {
    const auto root = std::sqrt(std::complex<long double>(opaque(-4.0L), 0));
    CHECK(root == std::complex<long double>(0, 2));
    CHECK(std::riemann_zeta(opaque(2.0)) == Approx(std::numbers::pi * std::numbers::pi / 6));

    REQUIRE(std::fesetround(FE_UPWARD) == 0);
    const double rounded = opaque(std::nearbyint(opaque(2.1)));
    std::fesetround(FE_TONEAREST);
    CHECK(rounded == 3);
}

TEST_CASE("a long double keeps all 64 bits through text") {
    const long double value = GENERATE(1 + 0x1p-63L, std::numbers::pi_v<long double>, -1.1e4000L, 3.3e-4000L);
    std::array<char, 64> text{};
    long double parsed = 0;

    SECTION("<charconv>") {
        const auto written = std::to_chars(text.begin(), text.end(), value);
        std::from_chars(text.data(), written.ptr, parsed);
    }
    SECTION("snprintf and strtold") {
        std::snprintf(text.data(), text.size(), "%.21Lg", value);
        parsed = std::strtold(text.data(), nullptr);
    }
    SECTION("snprintf and sscanf") {
        std::snprintf(text.data(), text.size(), "%.21Lg", value);
        std::sscanf(text.data(), "%Lg", &parsed);
    }
    SECTION("streams") {
        std::stringstream stream;
        stream << std::setprecision(21) << value;
        stream >> parsed;
    }
    INFO(text.data());
    CHECK(parsed == value);
}

TEST_CASE("<charconv> writes the shortest text, and reports range") {
    std::array<char, 32> text{};
    CHECK(std::string(text.data(), std::to_chars(text.begin(), text.end(), opaque(0.1)).ptr) == "0.1");
    const std::string_view huge = "1e999";
    double parsed = 0;
    CHECK(std::from_chars(huge.begin(), huge.end(), parsed).ec == std::errc::result_out_of_range);
    CHECK_THROWS_AS(std::stoi("99999999999"), std::out_of_range);
}

TEST_CASE("printf knows C99's sizes and POSIX's positions") {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%lld %zu %hhd %a %.3f", -1LL << 40, sizeof(int), 'a', 1.5,
                  2.0 / 3);
    CHECK(std::string_view(text.data()) == "-1099511627776 4 97 0x1.8p+0 0.667");
    std::snprintf(text.data(), text.size(), opaque("%4$s %3$.1f %1$*2$d"), 7, 3, 0.5, "day");
    CHECK(std::string_view(text.data()) == "day 0.5   7");

    int first = 0;
    int second = 0;
    CHECK(std::sscanf("1 2", opaque("%2$d %1$d"), &first, &second) == 2);
    CHECK(std::pair(first, second) == std::pair(2, 1));
}

TEST_CASE("engines give the standard's values") {
    std::mt19937_64 engine;
    engine.discard(9999);
    CHECK(engine() == 9981545732273789042U);

    std::normal_distribution normal(5.0, 1.0);
    double sum = 0;
    for (int i = 0; i < 1000; ++i) {
        sum += normal(engine);
    }
    CHECK(sum / 1000 == Approx(5).margin(0.2));
}

TEST_CASE("each new random_device gives new values, with or without RDRAND") {
    std::set<unsigned> values;
    for (int i = 0; i < 20; ++i) {
        values.insert(std::random_device{}());
    }
    CHECK(values.size() >= 19);
}
