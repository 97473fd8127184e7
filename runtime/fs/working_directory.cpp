#include "working_directory.hpp"

#include <optional>

#include "../core/retry.hpp"
#include "../core/try.hpp"
#include "fat_entries.hpp"
#include "listing.hpp"

namespace r2::fs::detail {
namespace {

constinit std::optional<Path> own_directory;

bool names_a_directory(std::string_view path) {
    return path.ends_with('/') || path.ends_with("/.");
}

Result<abi::SysInfo> read_settings() {
    return r2::detail::retry_while_locked(abi::sysinfo_read);
}

// Below level 3 the path that the kernel shows can be relative, cut or stale. Only the cluster is reliable.
Result<Path> directory_in(const abi::SysInfo& settings) {
    if (!abi::has_level_3() && settings.system_path_cluster != 0) {
        Result<Path> found = fail(Error::directory_too_large);
        R2_TRY(walk_floppy([&](const Path& parent, const abi::FatEntry& entry) {
            if (is_directory(entry) && entry.start_cluster == settings.system_path_cluster) {
                found = parent.child(name_of(entry));
            }
        }));
        return found;
    }
    const Path shown = Path().follow(settings.system_path_view()).value_or(Path());
    const bool is_meant = shown.is_mounted() && (abi::has_level_3() || !shown.is_on_fat());
    return is_meant ? shown : Path::floppy().value_or(Path());
}

// Level 1 reports success without moving while its settings are locked.
Result<> change_to(std::string_view text) {
    return r2::detail::retry_while_locked([text]() -> abi::Result<void> {
        if (auto changed = abi::chdir(text.data()); !changed) {
            return changed;
        }
        const auto settings = abi::sysinfo_read();
        if (!settings || !same_name(settings->system_path_view(), text)) {
            return std::unexpected(abi::Error::busy);
        }
        return {};
    });
}

Result<> enter(const Path& directory) {
    if (directory.text().size() <= sizeof abi::SysInfo::system_path) {
        return change_to(directory.text());
    }
    R2_TRY(enter(directory.parent()));
    return change_to(directory.name());
}

} // namespace

Result<Path> machine_directory() {
    return directory_in(R2_TRY(read_settings()));
}

Result<Path> working_directory() {
    if (!own_directory) {
        own_directory = R2_TRY(machine_directory());
    }
    return *own_directory;
}

void set_working_directory(const Path& directory) noexcept {
    own_directory = directory;
}

Result<Path> resolve(std::string_view path) {
    if (path.empty()) {
        return fail(std::errc::no_such_file_or_directory);
    }
    const Path result = R2_TRY((path.starts_with('/') ? Path() : R2_TRY(working_directory())).follow(path));
    if (names_a_directory(path) && result.is_mounted() && !result.is_mount_point()) {
        if (const auto found = look_up(result); found && !found->is_directory) {
            return fail(std::errc::not_a_directory);
        }
    }
    return result;
}

Result<Path> resolve_file(std::string_view path) {
    const Path result = R2_TRY(resolve(path));
    return names_a_directory(path) ? fail(std::errc::is_a_directory) : Result<Path>(result);
}

Result<> with_machine_directory(const Path& directory, const std::function<Result<>()>& work) {
    const abi::SysInfo before = R2_TRY(read_settings());
    const Path previous = R2_TRY(directory_in(before));

    Result<> result = enter(Path(directory));
    if (result) {
        result = work();
    }

    R2_TRY(enter(previous));
    // Levels 1 and 2 show `/` for the floppy's root, and level 3 can stand there.
    if (const auto shown = Path().follow(before.system_path_view());
        shown && (*shown == Path() || (abi::has_level_3() && *shown != previous))) {
        static_cast<void>(abi::chdir(shown->c_str()));
    }
    return result;
}

Result<> with_kernel_name(const Path& path, const std::function<abi::Result<void>(const char*)>& syscall) {
    const Path copy = path;
    if (abi::has_level_3() || !path.is_on_fat() || path.parent().is_mount_point()) {
        return syscall(copy.c_str());
    }
    return with_machine_directory(path.parent(), [&] { return syscall(copy.name().data()); });
}

} // namespace r2::fs::detail
