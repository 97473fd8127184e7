#include <r2/net/http/headers.hpp>

#include "text.hpp"

namespace r2::http {

using detail::equal_ignoring_case;

Headers::Headers(std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
    for (const auto& [name, value] : fields) {
        add(name, value);
    }
}

std::optional<std::string_view> Headers::get(std::string_view name) const {
    for (const Field& field : fields_) {
        if (equal_ignoring_case(field.name, name)) {
            return field.value;
        }
    }
    return std::nullopt;
}

bool Headers::lists(std::string_view name, std::string_view item) const {
    for (const Field& field : fields_) {
        if (equal_ignoring_case(field.name, name) && detail::list_contains(field.value, item)) {
            return true;
        }
    }
    return false;
}

void Headers::add(std::string_view name, std::string_view value) {
    fields_.push_back({std::string(name), std::string(value)});
}

void Headers::add_default(std::string_view name, std::string_view value) {
    if (!contains(name)) {
        add(name, value);
    }
}

void Headers::set(std::string_view name, std::string_view value) {
    Field field{std::string(name), std::string(value)}; // Either may point into a field that is about to go.
    remove(field.name);
    fields_.push_back(std::move(field));
}

void Headers::remove(std::string_view name) {
    std::erase_if(fields_, [name = std::string(name)](const Field& field) {
        return equal_ignoring_case(field.name, name);
    });
}

} // namespace r2::http
