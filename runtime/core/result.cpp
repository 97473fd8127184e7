#include <r2/result.hpp>

#include <r2/abi/error.hpp>

namespace r2::abi {
namespace {

std::errc condition_of(Error error) {
    switch (error) {
    case Error::busy: return std::errc::device_or_resource_busy;
    case Error::not_implemented: return std::errc::not_supported;
    case Error::invalid_syscall: return std::errc::function_not_supported;
    case Error::invalid_input:
    case Error::embedded_nul:
    case Error::out_of_range:
    case Error::string_too_long: return std::errc::invalid_argument;
    case Error::filesystem_error:
    case Error::failed: return std::errc::io_error;
    case Error::file_not_found: return std::errc::no_such_file_or_directory;
    case Error::no_framebuffer: return std::errc::no_such_device;
    case Error::buffer_too_small: return std::errc::no_buffer_space;
    default: return {};
    }
}

ErrorDescription describe(Error error) {
    const std::string_view message = message_of(error); // a literal, so a NUL follows
    return {message.empty() ? "The kernel gave an unknown error." : message.data(), condition_of(error)};
}

} // namespace

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.kernel", describe};
    return category.code(error);
}

} // namespace r2::abi
