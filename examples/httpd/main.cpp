// Serves the floppy over HTTP.

#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include <r2/fs.hpp>
#include <r2/net/http.hpp>
#include <r2/net/stack.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

namespace {

using r2::http::Reply;

constexpr const char* html = "text/html; charset=utf-8";

/// FAT names are in upper case, with three letters for the extension.
std::string_view content_type(std::string_view path) {
    constexpr auto types = std::to_array<std::pair<const char*, const char*>>({
        {".HTM", html},
        {".TXT", "text/plain; charset=utf-8"},
        {".CSS", "text/css"},
        {".JS", "text/javascript"},
        {".JSN", "application/json"},
        {".GIF", "image/gif"},
        {".JPG", "image/jpeg"},
        {".PNG", "image/png"},
        {".SVG", "image/svg+xml"},
    });
    for (const auto& [extension, type] : types) {
        if (path.ends_with(extension)) {
            return type;
        }
    }
    return "application/octet-stream";
}

std::string escape_html(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped +=
            std::string_view("&<>\"").contains(c) ? "&#" + std::to_string(int{c}) + ";" : std::string{c};
    }
    return escaped;
}

Reply failure(std::error_code error) {
    using enum std::errc;
    const bool absent = error == no_such_file_or_directory || error == not_a_directory ||
                        error == filename_too_long || error == invalid_argument;
    return absent ? Reply(404) : Reply(500, error.message() + "\n");
}

r2::task<r2::Result<std::size_t>> read_piece(r2::fs::File& file, std::span<std::byte> buffer) {
    co_return file.read(buffer);
}

Reply send_file(const std::string& path) {
    auto file = r2::fs::File::open(path);
    const auto size = file ? file->size() : r2::fail(file.error());
    if (!size) {
        return failure(size.error());
    }
    const std::string_view type = content_type(file->path());
    auto source = [file = std::move(*file)](std::span<std::byte> buffer) mutable {
        return read_piece(file, buffer);
    };
    return {200, r2::http::Body(std::move(source), *size), type};
}

Reply send_directory(const std::string& path) {
    if (const std::string index = path + "INDEX.HTM"; r2::fs::exists(index).value_or(false)) {
        return send_file(index);
    }
    const auto listing = r2::fs::list_partial(path);
    if (!listing) {
        return failure(listing.error());
    }
    std::string page = "<!doctype html>\n<title>Files</title>\n<ul>\n";
    for (const r2::fs::Entry& entry : listing->entries) {
        const char* const slash = entry.is_directory ? "/" : "";
        page += "<li><a href=\"" + r2::http::percent_encode(entry.name) + slash + "\">" +
                escape_html(entry.name) + slash + "</a>\n";
    }
    page += listing->is_complete ? "</ul>\n" : "</ul>\n<p>The kernel lists no more than these.\n";
    return {200, std::move(page), html};
}

Reply answer(const r2::http::IncomingRequest& request) {
    if (request.method != "GET" && request.method != "HEAD") {
        Reply reply(405);
        reply.headers.add("Allow", "GET, HEAD");
        return reply;
    }
    const std::string path = "/mnt/fat" + request.path; // The server has made sure that it holds no "..".
    const auto status = r2::fs::status(path);
    if (!status) {
        return failure(status.error());
    }
    if (!status->is_directory) {
        return send_file(path);
    }
    if (path.ends_with('/')) {
        return send_directory(path);
    }
    Reply reply(301); // The links in a listing are relative, so its address must end in a slash.
    reply.headers.add("Location", r2::http::percent_encode(path.substr(path.rfind('/') + 1)) + "/");
    return reply;
}

r2::task<Reply> handle(r2::http::IncomingRequest& request) {
    Reply reply = answer(request);
    r2::println("{} {} {}", reply.status, request.method, request.target);
    co_return reply;
}

r2::Result<> serve(std::uint16_t port) {
    const auto stack = r2::net::open();
    auto listener = stack ? stack->listen(port) : r2::fail(stack.error());
    if (!listener) {
        return r2::fail(listener.error());
    }
    r2::println("Serving /mnt/fat at http://{}:{}/", to_string(stack->settings().address), listener->port());
    return r2::run(r2::http::serve(*listener, handle));
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view text = argc > 1 ? argv[1] : "80";
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
    if (argc > 2 || error != std::errc{} || end != text.end()) {
        r2::println("usage: httpd [PORT]");
        return 2;
    }
    r2::println("httpd: {}", serve(port).error()); // Only a failure ends it.
    return 1;
}
