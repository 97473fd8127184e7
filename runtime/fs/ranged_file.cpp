#include <algorithm>
#include <ranges>

#include "../core/try.hpp"
#include "draft.hpp"
#include "listing.hpp"
#include "names.hpp"
#include "open_file.hpp"

namespace r2::fs::detail {
namespace {

/// Writes go straight to the kernel. Small reads are served from a window that widens while they follow one
/// another, because each call walks the file's chain from its start.
///
/// No kernel truncates, and whether one can create an empty file is not documented. So an old file that is
/// opened empty stays on the disk until the first write or `sync`.
class RangedFile final : public OpenFile {
public:
    explicit RangedFile(const Path& path) noexcept : OpenFile(path) {}

    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> buffer) override {
        const std::size_t copied = copy_from_window(offset, buffer);
        offset += copied;
        buffer = buffer.subspan(copied);
        if (buffer.empty() || state_ == State::emptied || offset >= max_size) {
            return copied;
        }
        const bool follows = offset == window_offset_ + window_.size();
        const std::size_t width = std::clamp(follows ? 2 * window_.size() : 0, narrowest, widest);
        if (buffer.size() >= widest / 2 || !make_room(std::max(width, buffer.size()))) {
            return copied + R2_TRY(read_directly(offset, buffer));
        }
        window_ = {};
        window_offset_ = offset;
        const std::span room(storage_.get(), std::max(width, buffer.size()));
        window_ = room.first(R2_TRY(read_directly(offset, room)));
        return copied + copy_from_window(offset, buffer);
    }

    Result<> put(std::uint64_t offset, std::span<const std::byte> data) override {
        window_ = {};
        const bool is_first = state_ == State::emptied;
        if (is_first && is_readable(path())) {
            R2_TRY(require_room_to_recreate());
            R2_TRY(delete_entry(path()));
        }
        const auto written = abi::write_file_at(path().c_str(), data, offset);
        if (!written) {
            return fail(Error::not_stored);
        }
        state_ = State::written;
        if (*written != 0) {
            written_end_ = std::max<std::uint64_t>(written_end_, offset + *written);
            size_ = std::max(size_, written_end_);
        }
        if (*written < data.size()) {
            return fail(std::errc::no_space_on_device);
        }
        return is_first ? sync() : Result<>();
    }

    Result<std::uint64_t> size() override {
        // Another program may have changed the file.
        if (state_ != State::emptied && !has_size(path(), size_)) {
            size_ = R2_TRY(look_up(path())).size;
        }
        return size_;
    }

    Result<> resize(std::uint64_t size) override {
        const std::uint64_t current = R2_TRY(this->size());
        if (size > current) {
            return write(size - 1, std::array<std::byte, 1>{});
        }
        if (size == current) {
            return {};
        }
        if (size == 0) {
            R2_TRY(store_empty());
            forget_contents();
            return {};
        }
        const auto shorter = R2_TRY(Draft::begin(path()));
        R2_TRY(shorter->copy_from(*this, size));
        R2_TRY(shorter->commit());
        forget_contents();
        return {};
    }

    Result<> sync() override {
        if (state_ == State::emptied) {
            R2_TRY(store_empty());
            state_ = State::unchanged;
        }
        // A kernel may report success for a file that got no directory entry.
        if (state_ == State::written && size().value_or(0) < written_end_) {
            return fail(Error::not_stored);
        }
        return {};
    }

private:
    enum class State : std::uint8_t { unchanged, emptied, written };

    static constexpr std::size_t narrowest = 4 * 1024;
    static constexpr std::size_t widest = 64 * 1024;

    void start_empty() override {
        forget_contents();
        const bool is_created = !is_readable(path()) && store_empty();
        state_ = is_created ? State::unchanged : State::emptied;
    }

    Result<> store_empty() {
        if (has_size(path(), 0)) {
            return {};
        }
        const Path empty = is_readable(path()) ? R2_TRY(spare_name(path(), ".NEW")) : path();
        const std::array<std::byte, 1> nothing{};
        if (!abi::write_file_at(empty.c_str(), std::span(nothing).first(0), 0) || !is_readable(empty)) {
            return fail(Error::cannot_create_empty);
        }
        return empty == path() ? Result<>() : rename_over(empty, path());
    }

    // Level 2 may create files only in a directory's first sector. One that lies beyond frees no slot there.
    Result<> require_room_to_recreate() {
        if (abi::has_level_3()) {
            return {};
        }
        const PartialListing listing = R2_TRY(read_directory(path().parent()));
        const std::size_t dot_entries = path().parent().is_mount_point() ? 0 : 2;
        const auto early = listing.entries | std::views::take(slots_in_sector - dot_entries);
        if (std::ranges::find(early, path().name(), &Entry::name) != early.end()) {
            return {};
        }
        RangedFile trial(R2_TRY(spare_name(path(), ".NEW")));
        const Result<> created = trial.put(0, std::array<std::byte, 1>{});
        const Result<> stored = created ? trial.sync() : created;
        R2_TRY(trial.remove());
        return stored;
    }

    void revert() noexcept override { forget_contents(); }

    void forget_contents() noexcept {
        window_ = {};
        size_ = 0;
        written_end_ = 0;
        state_ = State::unchanged;
    }

    Result<std::size_t> read_directly(std::uint64_t offset, std::span<std::byte> buffer) {
        if (const auto bytes = abi::read_file_at(path().c_str(), buffer, offset)) {
            return bytes->size();
        }
        R2_TRY(look_up(path())); // may know the reason
        return fail(std::errc::io_error);
    }

    std::size_t copy_from_window(std::uint64_t offset, std::span<std::byte> buffer) const {
        if (offset < window_offset_ || offset - window_offset_ >= window_.size()) {
            return 0;
        }
        const auto held = window_.subspan(offset - window_offset_);
        const std::size_t count = std::min(held.size(), buffer.size());
        std::copy_n(held.begin(), count, buffer.begin());
        return count;
    }

    bool make_room(std::size_t size) noexcept {
        if (size > storage_size_) {
            window_ = {};
            storage_.reset();
            storage_.reset(new (std::nothrow) std::byte[size]);
            storage_size_ = storage_ ? size : 0;
        }
        return size <= storage_size_;
    }

    std::unique_ptr<std::byte[]> storage_; // a vector would zero it
    std::size_t storage_size_ = 0;
    std::span<std::byte> window_;
    std::uint64_t window_offset_ = 0;
    std::uint64_t size_ = 0; // a guess, which size() checks
    std::uint64_t written_end_ = 0;
    State state_ = State::unchanged;
};

} // namespace

std::shared_ptr<OpenFile> make_ranged_file(const Path& path) {
    return std::make_shared<RangedFile>(path);
}

} // namespace r2::fs::detail
