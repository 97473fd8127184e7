#include "open_file.hpp"

#include <r2/console.hpp>
#include <r2/detail/exit_hook.hpp>

#include "../core/try.hpp"
#include "listing.hpp"
#include "names.hpp"

namespace r2::fs::detail {
namespace {

// The file's path as the kernel spells it, or nothing if there is no such file.
Result<std::optional<Path>> locate(const Path& path) {
    if (OpenFile::find(path) != nullptr ||
        (path.is_mounted() && abi::has_ranged_read() && is_readable(path))) {
        return path;
    }
    const std::optional<Found> found = R2_TRY(look_for(path));
    if (found && found->is_directory) {
        return fail(std::errc::is_a_directory);
    }
    return found ? std::optional(found->path) : std::nullopt;
}

} // namespace

void report_loss(std::string_view path, std::error_code error) noexcept {
    const auto reason = without_throwing([&] { return Result<std::string>(error.message()); });
    console::write(path);
    console::write(" was not saved: ");
    console::write_line(reason ? std::string_view(*reason) : "out of memory");
}

OpenFile::OpenFile(const Path& path) noexcept : path_(path), older_(newest_) {
    static constinit r2::detail::ExitHook hook{finish_all};
    hook.arm();
    newest_ = this;
}

OpenFile::~OpenFile() {
    OpenFile** link = &newest_;
    while (*link != this) {
        link = &(*link)->older_;
    }
    *link = older_;
}

Result<std::shared_ptr<OpenFile>> OpenFile::open(const Path& path, Mode mode) {
    if (!mode.write && (!mode.read || mode.append || mode.create || mode.truncate)) {
        return fail(std::errc::invalid_argument);
    }
    const std::optional<Path> existing = R2_TRY(locate(path));
    if (existing && mode.exclusive) {
        return fail(std::errc::file_exists);
    }
    if (!existing && !mode.create) {
        return fail(std::errc::no_such_file_or_directory);
    }
    if (mode.write && !path.is_on_fat()) {
        return fail(std::errc::read_only_file_system);
    }

    std::shared_ptr<OpenFile> file;
    if (OpenFile* shared = find(path)) {
        file = shared->shared_from_this();
    } else {
        file = (abi::has_ranged_write() ? make_ranged_file : make_whole_file)(existing.value_or(path));
    }
    if (!existing || mode.truncate) {
        file->start_empty();
    }
    file->writers_ += mode.write ? 1 : 0;
    return file;
}

OpenFile* OpenFile::find(const Path& path) noexcept {
    OpenFile* file = newest_;
    while (file != nullptr && (file->is_removed_ || file->path_ != path)) {
        file = file->older_;
    }
    return file;
}

bool OpenFile::any_within(const Path& directory) noexcept {
    for (const OpenFile* file = newest_; file != nullptr; file = file->older_) {
        if (!file->is_removed_ && directory.encloses(file->path_.text())) {
            return true;
        }
    }
    return false;
}

void OpenFile::mark_removed(const Path& path) noexcept {
    if (OpenFile* file = find(path)) {
        file->is_removed_ = true;
    }
}

Result<> OpenFile::write(std::uint64_t offset, std::span<const std::byte> data) {
    if (offset > max_size || data.size() > max_size - offset) {
        return fail(std::errc::file_too_large);
    }
    return data.empty() ? Result<>() : put(offset, data);
}

Result<> OpenFile::finish_writing() noexcept {
    if (--writers_ != 0 || is_removed_) {
        return {};
    }
    const Result<> result = without_throwing([this] { return sync(); });
    if (!result) {
        revert();
    }
    return result;
}

Result<> OpenFile::remove() {
    if (R2_TRY(is_visible(path_))) {
        R2_TRY(delete_entry(path_));
    }
    is_removed_ = true;
    return {};
}

// `exit` does not close streams, and on level 1 their data is still in memory.
void OpenFile::finish_all() noexcept {
    for (OpenFile* file = newest_; file != nullptr; file = file->older_) {
        if (file->is_removed_) {
            continue;
        }
        if (file->is_temporary_) {
            static_cast<void>(without_throwing([file] { return file->remove(); }));
        } else if (file->writers_ != 0) {
            file->writers_ = 1;
            if (const Result<> finished = file->finish_writing(); !finished) {
                report_loss(file->path_.text(), finished.error());
            }
        }
    }
}

} // namespace r2::fs::detail
