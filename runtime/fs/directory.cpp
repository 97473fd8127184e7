// The functions on names and directories.

#include <r2/fs.hpp>

#include "../core/try.hpp"
#include "level_1.hpp"
#include "listing.hpp"
#include "names.hpp"
#include "open_file.hpp"
#include "working_directory.hpp"

namespace r2::fs {

using detail::Found;
using detail::look_for;
using detail::look_up;
using detail::OpenFile;
using detail::Path;
using detail::resolve;

namespace {

Result<> require_changeable(const Path& path) {
    if (!path.is_on_fat()) {
        return fail(std::errc::read_only_file_system);
    }
    if (path.is_mount_point() || OpenFile::any_within(path)) {
        return fail(std::errc::device_or_resource_busy);
    }
    return {};
}

Result<> remove_directory(const Path& path) {
    const PartialListing listing = R2_TRY(detail::read_directory(path));
    if (!listing.entries.empty()) {
        return fail(std::errc::directory_not_empty);
    }
    if (!abi::has_level_2()) {
        return detail::level_1::remove_directory(path);
    }
    return detail::with_kernel_name(path, [](const char* name) { return abi::delete_dir(name); });
}

Result<> rename_directory(const Path& from, const Path& to, const std::optional<Found>& existing) {
    if (existing) {
        return fail(existing->is_directory ? std::errc::file_exists : std::errc::not_a_directory);
    }
    if (from.parent() != to.parent()) {
        return fail(std::errc::cross_device_link);
    }
    return detail::rename_entry(from, to);
}

// No kernel moves a file to another directory.
Result<> move_file(const Path& from, const Path& to) {
    R2_TRY(copy_file(from.text(), to.text()));
    return detail::delete_entry(from);
}

} // namespace

Result<> rename(std::string_view from, std::string_view to) {
    const Path source = R2_TRY(resolve(from));
    const Path target = R2_TRY(resolve(to));
    OpenFile* open = OpenFile::find(source);
    if (open != nullptr) {
        R2_TRY(open->sync());
    }
    const bool is_directory = R2_TRY(look_up(source)).is_directory;
    if (source == target) {
        return {};
    }
    const std::optional<Found> existing = R2_TRY(look_for(target));
    R2_TRY(require_changeable(source));
    R2_TRY(require_changeable(target));
    if (is_directory) {
        return OpenFile::find(target) != nullptr ? fail(std::errc::not_a_directory)
                                                 : rename_directory(source, target, existing);
    }
    R2_TRY(detail::resolve_file(to));
    if (existing && existing->is_directory) {
        return fail(std::errc::is_a_directory);
    }
    R2_TRY(source.parent() == target.parent() ? detail::rename_over(source, target)
                                              : move_file(source, target));
    OpenFile::mark_removed(target);
    if (open != nullptr) {
        open->set_path(target);
    }
    return {};
}

Result<> remove(std::string_view path) {
    const Path target = R2_TRY(resolve(path));
    OpenFile* open = OpenFile::find(target);
    const bool is_directory = open == nullptr && R2_TRY(look_up(target)).is_directory;
    R2_TRY(require_changeable(target));
    if (open != nullptr) {
        return open->remove();
    }
    return is_directory ? remove_directory(target) : detail::delete_entry(target);
}

Result<> create_directory(std::string_view path) {
    const Path target = R2_TRY(resolve(path));
    if (OpenFile::find(target) != nullptr || R2_TRY(look_for(target))) {
        return fail(std::errc::file_exists);
    }
    R2_TRY(require_changeable(target));
    return abi::has_level_2() ? detail::create_directory_entry(target)
                              : detail::level_1::create_directory(target);
}

Result<Status> status(std::string_view path) {
    const Path target = R2_TRY(resolve(path));
    if (OpenFile* open = OpenFile::find(target)) {
        return Status{
            .is_directory = false, .is_read_only = !target.is_on_fat(), .size = R2_TRY(open->size())};
    }
    const Found found = R2_TRY(look_up(target));
    return Status{
        .is_directory = found.is_directory, .is_read_only = !target.is_on_fat(), .size = found.size};
}

Result<bool> exists(std::string_view path) {
    const Result<Status> found = status(path);
    if (found) {
        return true;
    }
    const std::error_code error = found.error();
    if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory ||
        error == Error::name_too_long || error == Error::invalid_name) {
        return false;
    }
    return fail(error);
}

Result<PartialListing> list_partial(std::string_view directory) {
    return detail::read_directory_for_user(R2_TRY(resolve(directory)));
}

Result<std::vector<Entry>> list(std::string_view directory) {
    PartialListing listing = R2_TRY(list_partial(directory));
    if (!listing.is_complete) {
        return fail(Error::directory_too_large);
    }
    return std::move(listing.entries);
}

Result<std::string> current_directory() {
    return absolute(".");
}

Result<> change_directory(std::string_view path) {
    const Found found = R2_TRY(look_up(R2_TRY(resolve(path))));
    if (!found.is_directory) {
        return fail(std::errc::not_a_directory);
    }
    detail::set_working_directory(found.path);
    return {};
}

Result<std::string> absolute(std::string_view path) {
    return std::string(R2_TRY(resolve(path)).text());
}

} // namespace r2::fs
