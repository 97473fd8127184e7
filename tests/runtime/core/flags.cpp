// cxxopts and nlohmann/json, used as on a desktop, with options from a file.

#include <iostream>

#include <cxxopts.hpp>
#include <nlohmann/json.hpp>

#include <r2/options.hpp>

int main(int argc, char** argv) {
    auto arguments = r2::Arguments::expand(argc, argv);
    if (!arguments) {
        std::cerr << arguments.error() << '\n';
        return 2;
    }
    cxxopts::Options options("flags");
    options.add_options()("name", "", cxxopts::value<std::string>())("port", "", cxxopts::value<int>())(
        "verbose", "")("data", "", cxxopts::value<std::string>());
    const auto flags = options.parse(arguments->argc(), arguments->argv());

    std::cout << nlohmann::json{{"name", flags["name"].as<std::string>()},
                                {"port", flags["port"].as<int>()},
                                {"verbose", flags["verbose"].as<bool>()},
                                {"data", nlohmann::json::parse(flags["data"].as<std::string>())},
                                {"rest", flags.unmatched()}}
              << '\n';
}
