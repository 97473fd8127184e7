// The large libraries, used as on a desktop.

#include <catch2/catch.hpp>
#include <cxxopts.hpp>
#include <nlohmann/json.hpp>

#include <cwchar>
#include <cwctype>
#include <iomanip>
#include <regex>
#include <sstream>

TEST_CASE("regular expressions") {
    const std::regex address(R"((\w+)@([[:alpha:]]+)\.org)", std::regex::icase);
    const std::string text = "write to ada@Example.ORG today";
    std::smatch match;
    REQUIRE(std::regex_search(text, match, address));
    CHECK(match[2] == "Example");
    CHECK(std::regex_replace(text, address, "$1") == "write to ada today");
    CHECK_THROWS_AS(std::regex("("), std::regex_error);
}

TEST_CASE("streams format and parse") {
    std::stringstream stream;
    stream << std::hex << 255 << ' ' << std::fixed << std::setprecision(2) << 3.14159 << ' '
           << std::quoted("a b");
    CHECK(stream.str() == R"(ff 3.14 "a b")");
    int number = 0;
    double real = 0;
    std::string words;
    stream >> number >> real >> std::quoted(words);
    CHECK(std::tie(number, real, words) == std::tuple(255, 3.14, "a b"));
}

TEST_CASE("wide streams format and parse") {
    std::wstringstream stream;
    stream << std::setw(4) << 12 << L" žluťoučký " << 1.5;
    CHECK(stream.str() == L"  12 žluťoučký 1.5");
    int number = 0;
    std::wstring word;
    double real = 0;
    stream >> number >> word >> real;
    CHECK(std::tie(number, word, real) == std::tuple(12, L"žluťoučký", 1.5));
    CHECK(std::to_wstring(2.5) == L"2.500000");
    CHECK(std::stold(L"1.0000000000000000001") > 1);
}

TEST_CASE("multibyte text is UTF-8") {
    std::array<char, 32> narrow{};
    std::snprintf(narrow.data(), narrow.size(), "é %ls %lc", L"žluť", static_cast<std::wint_t>(L'€'));
    CHECK(std::string_view(narrow.data()) == "é žluť €");

    std::array<wchar_t, 32> wide{};
    CHECK(std::mbstowcs(wide.data(), narrow.data(), wide.size()) == 8);
    CHECK(std::wstring_view(wide.data()) == L"é žluť €");
    CHECK(std::mbstowcs(wide.data(), "\xff", wide.size()) == static_cast<std::size_t>(-1));
    CHECK(std::towctrans(L'ž', std::wctrans("toupper")) == L'Ž');
}

TEST_CASE("nlohmann/json") {
    auto document = nlohmann::json::parse(R"({"name": "r\u00b2", "sizes": [1, 2.5, 1e300], "ok": true})");
    CHECK(document["name"] == "r²");
    document["sizes"].push_back(nullptr);
    CHECK(document.dump() == R"({"name":"r²","ok":true,"sizes":[1,2.5,1e+300,null]})");
    CHECK_THROWS_AS(document = nlohmann::json::parse("{"), nlohmann::json::parse_error);
}

TEST_CASE("cxxopts") {
    cxxopts::Options options("serve");
    options.add_options()("p,port", "", cxxopts::value<int>()->default_value("80"))("v,verbose", "");
    const auto parse = [&](std::vector<const char*> words) {
        return options.parse(static_cast<int>(words.size()), words.data());
    };

    CHECK(parse({"serve"})["port"].as<int>() == 80);
    const auto given = parse({"serve", "--port=8080", "-v"});
    CHECK(given["port"].as<int>() == 8080);
    CHECK(given["verbose"].as<bool>());
    CHECK_THROWS_AS(parse({"serve", "--port", "many"}), cxxopts::exceptions::incorrect_argument_type);
}
