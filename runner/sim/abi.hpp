#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <expected>
#include <span>
#include <string_view>

#include <r2/abi/error.hpp>
#include <r2/abi/features.hpp>
#include <r2/abi/types.hpp>

/// The generated types, and small tools for filling them in.
namespace r2run::sim {

namespace abi = r2::abi;
using abi::Error;
using abi::Result;
using abi::Word;

[[nodiscard]] constexpr std::unexpected<Error> fail(Error error) {
    return std::unexpected(error);
}

/// Copies as much of the text as fits, and leaves the rest of the field alone. Returns the count copied.
template <class Field>
std::size_t put_text(Field&& field, std::string_view text) {
    const std::size_t count = std::min(std::size(field), text.size());
    std::copy_n(text.begin(), count, std::begin(field));
    return count;
}

/// Reads a value that need not be aligned.
template <class T>
[[nodiscard]] T peek(std::span<const std::byte> bytes, std::size_t offset = 0) {
    T value{};
    std::memcpy(static_cast<void*>(&value), bytes.subspan(offset, sizeof value).data(), sizeof value);
    return value;
}

template <class T>
void poke(std::span<std::byte> bytes, std::size_t offset, const T& value) {
    std::memcpy(bytes.subspan(offset, sizeof value).data(), &value, sizeof value);
}

} // namespace r2run::sim
