#pragma once

#include <expected>
#include <string>
#include <system_error>
#include <type_traits>

#include <r2/abi/error.hpp>

namespace r2 {

/// A value, or the reason why there is none. An `abi::Result<T>` converts to it.
template <typename T = void>
using Result = std::expected<T, std::error_code>;

/// The failed `Result` of any type: `return r2::fail(other.error());`.
[[nodiscard]] inline std::unexpected<std::error_code> fail(std::error_code code) noexcept {
    return std::unexpected(code);
}

/// The failed `Result` for a standard cause: `return r2::fail(std::errc::timed_out);`.
[[nodiscard]] inline std::unexpected<std::error_code> fail(std::errc cause) noexcept {
    return std::unexpected(std::make_error_code(cause));
}

/// What one enumerator of an error enum means.
struct ErrorDescription {
    const char* message = "unknown error";
    /// The standard condition that the code compares equal to, if there is one.
    std::errc condition{};
};

/// The `std::error_category` of an enum whose enumerators start at 1:
///
///     enum class Error { no_route = 1 };
///     r2::ErrorDescription describe(Error error);
///     inline std::error_code make_error_code(Error error) {
///         static constinit const r2::ErrorCategory<Error> category{"r2.net", describe};
///         return category.code(error);
///     }
///     template <> struct std::is_error_code_enum<Error> : std::true_type {};
template <typename Enum>
class ErrorCategory {
public:
    using Describe = ErrorDescription (*)(Enum);

    constexpr ErrorCategory(const char* name, Describe describe) noexcept : category_(name, describe) {}
    ErrorCategory(const ErrorCategory&) = delete;
    ErrorCategory& operator=(const ErrorCategory&) = delete;

    // Leaves the category alive, so that codes still work in the destructors of other statics.
    constexpr ~ErrorCategory() {}

    [[nodiscard]] std::error_code code(Enum error) const noexcept {
        return {static_cast<int>(error), category_};
    }

private:
    class Category final : public std::error_category {
    public:
        constexpr Category(const char* name, Describe describe) noexcept : name_(name), describe_(describe) {}

        [[nodiscard]] const char* name() const noexcept override { return name_; }

        [[nodiscard]] std::string message(int value) const override {
            return describe_(static_cast<Enum>(value)).message;
        }

        [[nodiscard]] std::error_condition default_error_condition(int value) const noexcept override {
            const std::errc condition = describe_(static_cast<Enum>(value)).condition;
            return condition == std::errc{} ? std::error_condition(value, *this) : condition;
        }

    private:
        const char* name_;
        Describe describe_;
    };

    union {
        Category category_;
    };
};

namespace abi {

/// Lets a kernel error convert to `std::error_code`, where it equals the nearest `std::errc`.
[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

} // namespace abi
} // namespace r2

template <>
struct std::is_error_code_enum<r2::abi::Error> : std::true_type {};
