// File and Replacement, and the functions on whole files.

#include <r2/fs.hpp>

#include "../core/try.hpp"
#include "draft.hpp"
#include "level_1.hpp"
#include "open_file.hpp"
#include "working_directory.hpp"

namespace r2::fs {

using detail::Draft;
using detail::OpenFile;
using detail::resolve_file;
using detail::without_throwing;

namespace {

template <typename Work>
auto use(const std::shared_ptr<OpenFile>& file, bool permitted, Work work) -> decltype(work()) {
    if (!file || !permitted) {
        return fail(std::errc::bad_file_descriptor);
    }
    if (file->is_removed()) {
        return fail(Error::removed_while_open);
    }
    return without_throwing(work);
}

template <typename Container>
Result<Container> read_all(std::string_view path) {
    File file = R2_TRY(File::open(path));
    return without_throwing([&]() -> Result<Container> {
        // With a byte to spare, one read shows the end. With whole sectors, level 1 needs no second copy.
        Container contents(detail::level_1::room_to_read(R2_TRY(file.size()) + 1), {});
        std::size_t size = 0;
        while ((size += R2_TRY(file.read(std::as_writable_bytes(std::span(contents)).subspan(size)))) ==
               contents.size()) {
            contents.resize(2 * size);
        }
        contents.resize(size);
        return contents;
    });
}

Result<> write_and_close(std::string_view path, Mode mode, std::span<const std::byte> data) {
    File file = R2_TRY(File::open(path, mode));
    const Result<> written = file.write(data);
    const Result<> closed = file.close();
    return written ? closed : written;
}

} // namespace

Result<File> File::open(std::string_view path, Mode mode) {
    return without_throwing([&]() -> Result<File> {
        File file;
        file.file_ = R2_TRY(OpenFile::open(R2_TRY(resolve_file(path)), mode));
        file.mode_ = mode;
        return file;
    });
}

File& File::operator=(File&& other) noexcept {
    if (this != &other) {
        close_or_report();
        file_ = std::move(other.file_);
        mode_ = other.mode_;
        position_ = other.position_;
    }
    return *this;
}

File::~File() {
    close_or_report();
}

void File::close_or_report() noexcept {
    if (const std::shared_ptr<OpenFile> file = file_) {
        if (const Result<> closed = close(); !closed) {
            detail::report_loss(file->path().text(), closed.error());
        }
    }
}

Result<std::size_t> File::read(std::span<std::byte> buffer) {
    const std::size_t count = R2_TRY(read_at(position_, buffer));
    position_ += count;
    return count;
}

Result<std::size_t> File::read_at(std::uint64_t offset, std::span<std::byte> buffer) {
    return use(file_, mode_.read, [&] { return file_->read(offset, buffer); });
}

Result<> File::read_exact(std::span<std::byte> buffer) {
    if (R2_TRY(read_at(position_, buffer)) != buffer.size()) {
        return fail(Error::unexpected_end);
    }
    position_ += buffer.size();
    return {};
}

Result<> File::write(std::span<const std::byte> data) {
    if (mode_.append) {
        position_ = R2_TRY(size());
    }
    R2_TRY(write_at(position_, data));
    position_ += data.size();
    return {};
}

Result<> File::write_at(std::uint64_t offset, std::span<const std::byte> data) {
    return use(file_, mode_.write, [&] { return file_->write(offset, data); });
}

Result<std::uint64_t> File::size() {
    return use(file_, true, [&] { return file_->size(); });
}

Result<> File::resize(std::uint64_t size) {
    return use(file_, mode_.write, [&] { return file_->resize(size); });
}

Result<> File::sync() {
    return use(file_, true, [&] { return mode_.write ? file_->sync() : Result<>(); });
}

Result<> File::close() {
    const std::shared_ptr<OpenFile> file = std::move(file_);
    if (!file) {
        return fail(std::errc::bad_file_descriptor);
    }
    return mode_.write ? file->finish_writing() : Result<>();
}

std::string_view File::path() const noexcept {
    return file_ ? file_->path().text() : std::string_view();
}

Replacement::Replacement(std::unique_ptr<Draft> draft) noexcept : draft_(std::move(draft)) {}
Replacement::Replacement(Replacement&&) noexcept = default;
Replacement& Replacement::operator=(Replacement&&) noexcept = default;
Replacement::~Replacement() = default;

Result<Replacement> Replacement::begin(std::string_view path) {
    return without_throwing([&]() -> Result<Replacement> {
        return Replacement(R2_TRY(Draft::begin(R2_TRY(resolve_file(path)))));
    });
}

Result<> Replacement::write(std::span<const std::byte> data) {
    return draft_ ? draft_->write(data) : fail(std::errc::bad_file_descriptor);
}

Result<> Replacement::commit() {
    const std::unique_ptr<Draft> draft = std::move(draft_);
    if (!draft) {
        return fail(std::errc::bad_file_descriptor);
    }
    R2_TRY(without_throwing([&] { return draft->commit(); }));
    OpenFile::mark_removed(draft->target());
    return {};
}

Result<std::vector<std::byte>> read_file(std::string_view path) {
    return read_all<std::vector<std::byte>>(path);
}

Result<std::string> read_text(std::string_view path) {
    return read_all<std::string>(path);
}

Result<> write_file(std::string_view path, std::span<const std::byte> data) {
    // Level 1 stores a file in one call, and would never free the sector that a replacement leaves behind.
    if (!abi::has_ranged_write()) {
        return write_and_close(path, mode::overwrite, data);
    }
    Replacement replacement = R2_TRY(Replacement::begin(path));
    R2_TRY(replacement.write(data));
    return replacement.commit();
}

Result<> write_file(std::string_view path, std::string_view text) {
    return write_file(path, std::as_bytes(std::span(text)));
}

Result<> append_file(std::string_view path, std::span<const std::byte> data) {
    return write_and_close(path, mode::append, data);
}

Result<> append_file(std::string_view path, std::string_view text) {
    return append_file(path, std::as_bytes(std::span(text)));
}

Result<> copy_file(std::string_view from, std::string_view to) {
    return without_throwing([&]() -> Result<> {
        const auto source = R2_TRY(OpenFile::open(R2_TRY(resolve_file(from)), mode::read));
        const auto draft = R2_TRY(Draft::begin(R2_TRY(resolve_file(to))));
        R2_TRY(draft->copy_from(*source, R2_TRY(source->size())));
        R2_TRY(draft->commit());
        OpenFile::mark_removed(draft->target());
        return {};
    });
}

} // namespace r2::fs
