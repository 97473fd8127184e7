#pragma once

#include <string>
#include <vector>

#include <catch2/catch.hpp>

#include <r2/abi.hpp>
#include <r2/fs.hpp>

template <>
struct Catch::StringMaker<std::error_code> {
    static std::string convert(std::error_code code) { return code ? code.message() : "success"; }
};

namespace fs = r2::fs;

inline const std::error_code success;

template <typename T>
std::error_code outcome(const r2::Result<T>& result) {
    return result ? success : result.error();
}

inline bool on_level_1() {
    return r2::abi::level() == 1;
}

/// A file that every level can store.
inline std::string sector(char fill) {
    return std::string(512, fill);
}

/// As `pattern` in test_fs.py. The period is no multiple of a sector.
inline std::string pattern(std::size_t size) {
    std::string text(size, '\0');
    for (std::size_t at = 0; at < size; ++at) {
        text[at] = static_cast<char>(at % 251);
    }
    return text;
}

/// The contents, or the error in angle brackets.
inline std::string text_of(std::string_view path) {
    const auto text = fs::read_text(path);
    return text ? *text : "<" + text.error().message() + ">";
}

/// Sorted, each followed by a space, and a directory by a slash first.
inline std::string names_in(std::string_view directory) {
    auto entries = fs::list(directory).value();
    std::ranges::sort(entries, {}, &fs::Entry::name);
    std::string names;
    for (const fs::Entry& entry : entries) {
        names += entry.name + (entry.is_directory ? "/ " : " ");
    }
    return names;
}

inline std::span<std::byte> bytes_of(std::string& text) {
    return std::as_writable_bytes(std::span(text));
}
