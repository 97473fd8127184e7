#include <r2/options.hpp>

#include <span>

#include <r2/fs.hpp>

namespace r2 {
namespace {

using Words = std::vector<std::string>;

// A program can be started without any word, and flag parsers skip the first.
Words program_name(int argc, const char* const* argv) {
    return {argc > 0 ? argv[0] : ""};
}

std::span<const char* const> after_name(int argc, const char* const* argv) {
    return argc > 0 ? std::span(argv + 1, argv + argc) : std::span<const char* const>();
}

std::expected<void, std::string> add_file(Words& words, std::string_view path) {
    const auto text = fs::read_text(path);
    const auto options = text ? parse_options(*text) : std::unexpected(text.error().message());
    if (!options) {
        return std::unexpected(std::string(path) + ": " + options.error());
    }
    words.insert(words.end(), options->begin(), options->end());
    return {};
}

} // namespace

Arguments::Arguments(std::vector<std::string> words) : words_(std::move(words)) {
    for (std::string& word : words_) {
        pointers_.push_back(word.data());
    }
    pointers_.push_back(nullptr);
}

Arguments::Outcome Arguments::expand(int argc, const char* const* argv) {
    Words words = program_name(argc, argv);
    Words typed;
    for (const std::string_view word : after_name(argc, argv)) {
        if (!word.starts_with('@') || word == "@") {
            typed.emplace_back(word);
        } else if (word.starts_with("@@")) {
            typed.emplace_back(word.substr(1));
        } else if (const auto added = add_file(words, word.substr(1)); !added) {
            return std::unexpected(added.error());
        }
    }
    words.insert(words.end(), typed.begin(), typed.end());
    return Arguments(std::move(words));
}

Arguments::Outcome Arguments::with_file(int argc, const char* const* argv, std::string_view path) {
    Words words = program_name(argc, argv);
    if (const auto added = add_file(words, path); !added) {
        return std::unexpected(added.error());
    }
    const auto typed = after_name(argc, argv);
    words.insert(words.end(), typed.begin(), typed.end());
    return Arguments(std::move(words));
}

} // namespace r2
