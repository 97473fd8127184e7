#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace r2::http {

/// Header fields in the order given. Names match in any case, and a name may occur more than once.
///
/// Any text can be stored; a message whose fields hold a line break is refused when it is sent.
class Headers {
public:
    struct Field {
        std::string name;
        std::string value;
    };

    Headers() = default;
    Headers(std::initializer_list<std::pair<std::string_view, std::string_view>> fields);

    /// The first value of this name.
    [[nodiscard]] std::optional<std::string_view> get(std::string_view name) const;
    [[nodiscard]] bool contains(std::string_view name) const { return get(name).has_value(); }
    /// Is `item` in the comma-separated values of this name, as `close` in `Connection`?
    [[nodiscard]] bool lists(std::string_view name, std::string_view item) const;

    /// Adds a field, beside any others of this name.
    void add(std::string_view name, std::string_view value);
    /// Adds a field unless there is one of this name.
    void add_default(std::string_view name, std::string_view value);
    /// Replaces every field of this name.
    void set(std::string_view name, std::string_view value);
    void remove(std::string_view name);

    [[nodiscard]] auto begin() const noexcept { return fields_.begin(); }
    [[nodiscard]] auto end() const noexcept { return fields_.end(); }
    [[nodiscard]] std::size_t size() const noexcept { return fields_.size(); }

private:
    std::vector<Field> fields_;
};

} // namespace r2::http
