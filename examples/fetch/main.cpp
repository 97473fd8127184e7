// Downloads a URL to the console or to a file. A failed download leaves the old file, or none.

#include <array>
#include <optional>
#include <string>

#include <getopt.h>

#include <r2/fs.hpp>
#include <r2/net/http.hpp>
#include <r2/net/tls.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

namespace {

struct Options {
    std::string url;
    std::optional<std::string> output;
    std::optional<std::string> authorities;
};

std::optional<Options> parse_options(int argc, char** argv) {
    constexpr std::array<option, 3> flags{{
        {"output", required_argument, nullptr, 'o'},
        {"cacert", required_argument, nullptr, 'c'},
    }};
    Options options;
    for (int flag = 0; (flag = getopt_long(argc, argv, "o:", flags.data(), nullptr)) != -1;) {
        if (flag == '?') {
            return std::nullopt;
        }
        (flag == 'o' ? options.output : options.authorities) = optarg;
    }
    if (optind != argc - 1) {
        return std::nullopt;
    }
    options.url = argv[optind];
    return options;
}

int complain(std::string_view subject, std::error_code error) {
    r2::println("fetch: {}: {}", subject, error);
    return 1;
}

r2::Result<r2::tls::Roots> read_roots(const std::string& path) {
    const auto text = r2::fs::read_text(path);
    return text ? r2::tls::Roots::parse(*text) : r2::fail(text.error());
}

r2::task<int> fetch(const Options& options) {
    const auto roots = options.authorities ? read_roots(*options.authorities) : r2::tls::Roots::system();
    if (!roots) {
        co_return complain(*options.authorities, roots.error());
    }

    std::optional<r2::fs::Replacement> file;
    if (options.output) {
        auto begun = r2::fs::Replacement::begin(*options.output);
        if (!begun) {
            co_return complain(*options.output, begun.error());
        }
        file = std::move(*begun);
    }

    r2::http::Client client({}, r2::tls::connector(*roots));
    auto response = co_await client.open(r2::http::Request("GET", options.url));
    if (!response) {
        co_return complain(options.url, response.error());
    }
    if (!response->ok()) {
        r2::println("fetch: {}: {} {}", response->url.to_string(), response->status, response->reason);
        co_return 1;
    }

    std::array<char, 16 * 1024> buffer{};
    while (true) {
        const auto count = co_await response->read(std::as_writable_bytes(std::span(buffer)));
        if (!count) {
            co_return complain(options.url, count.error());
        }
        const std::string_view piece(buffer.data(), *count);
        if (!file) {
            r2::console::write(piece);
        } else if (const auto stored = piece.empty() ? file->commit() : file->write(piece); !stored) {
            co_return complain(*options.output, stored.error());
        }
        if (piece.empty()) {
            co_return 0;
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    const auto options = parse_options(argc, argv);
    if (!options) {
        r2::println("usage: fetch [-o FILE] [--cacert FILE] URL");
        return 2;
    }
    return r2::run(fetch(*options));
}
