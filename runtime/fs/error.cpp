#include <r2/fs.hpp>

namespace r2::fs {
namespace {

ErrorDescription describe(Error error) {
    switch (error) {
    case Error::name_too_long:
        return {"a FAT name has at most 8 characters, a dot and 3 more", std::errc::filename_too_long};
    case Error::invalid_name:
        return {"the name has a character or a dot that this disk does not allow",
                std::errc::invalid_argument};
    case Error::path_too_long:
        return {"the absolute path is longer than 63 characters", std::errc::filename_too_long};
    case Error::directory_too_large:
        return {"the directory has more entries than this kernel shows", std::errc::value_too_large};
    case Error::only_512_bytes:
        return {"this kernel can store only files of exactly 512 bytes", std::errc::not_supported};
    case Error::not_stored:
        return {"the change did not reach the disk; it or the directory may be full",
                std::errc::no_space_on_device};
    case Error::unsafe_cluster:
        return {"this kernel would damage the disk by using its next free cluster", std::errc::io_error};
    case Error::disk_damaged:
        return {"the kernel wrote a faulty FAT entry; check the disk on another system", std::errc::io_error};
    case Error::cannot_prove_empty:
        return {"this kernel cannot tell whether the directory is empty", std::errc::not_supported};
    case Error::cannot_create_empty:
        return {"this kernel did not create the empty file", std::errc::not_supported};
    case Error::removed_while_open:
        return {"the file was removed or replaced while open", std::errc::no_such_file_or_directory};
    case Error::unexpected_end: return {"the file ends too early", std::errc::io_error};
    }
    return {};
}

} // namespace

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.fs", describe};
    return category.code(error);
}

} // namespace r2::fs
