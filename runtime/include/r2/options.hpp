#pragma once

#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace r2 {

/// A command line for any flag parser, with room for more than the eight words that the kernel passes.
///
/// An options file has one `key = value` a line, which becomes `--key=value`. A key alone becomes `--key`.
/// Blank lines and lines that start with `#` are skipped, and quotes around a value keep its blanks.
class Arguments {
public:
    /// The error is a message for the user that names the file and the line.
    using Outcome = std::expected<Arguments, std::string>;

    /// Takes `main`'s arguments, and reads an options file for each word of the form `@FILE`.
    ///
    /// Options from files come first, so that the command line overrides them. `@@x` is the word `@x`.
    [[nodiscard]] static Outcome expand(int argc, const char* const* argv);

    /// Takes `main`'s arguments, preceded by the options in the file at `path`.
    [[nodiscard]] static Outcome with_file(int argc, const char* const* argv, std::string_view path);

    Arguments(Arguments&&) noexcept = default;
    Arguments& operator=(Arguments&&) noexcept = default;
    ~Arguments() = default;

    [[nodiscard]] int argc() const noexcept { return static_cast<int>(words_.size()); }
    /// Ends with a null pointer, as `main`'s does.
    [[nodiscard]] char** argv() noexcept { return pointers_.data(); }
    /// The program's name comes first.
    [[nodiscard]] std::span<const std::string> words() const noexcept { return words_; }

private:
    explicit Arguments(std::vector<std::string> words);

    std::vector<std::string> words_;
    std::vector<char*> pointers_;
};

/// The words that the text of an options file stands for. An error reads "line 3: ...".
[[nodiscard]] std::expected<std::vector<std::string>, std::string> parse_options(std::string_view text);

} // namespace r2
