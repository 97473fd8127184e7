#include "draft.hpp"

#include <algorithm>

#include "../core/try.hpp"
#include "listing.hpp"
#include "names.hpp"

namespace r2::fs::detail {
namespace {

// Each call walks the file's chain from its start, so pieces should be large.
constexpr std::size_t piece_size = 64 * 1024;

// FNV-1a, which gives the same digest however the bytes are cut into pieces.
constexpr std::uint64_t empty_digest = 0xcbf29ce484222325;

std::uint64_t add_to_digest(std::uint64_t digest, std::span<const std::byte> data) {
    for (const std::byte each : data) {
        digest = (digest ^ std::to_integer<std::uint64_t>(each)) * 0x100000001b3;
    }
    return digest;
}

template <typename Take>
Result<> read_in_pieces(OpenFile& file, std::uint64_t size, Take take) {
    std::vector<std::byte> buffer(std::min<std::uint64_t>(size, piece_size));
    for (std::uint64_t offset = 0; offset < size; offset += piece_size) {
        const auto piece = std::span(buffer).first(std::min<std::uint64_t>(size - offset, piece_size));
        if (R2_TRY(file.read(offset, piece)) != piece.size()) {
            return fail(Error::unexpected_end);
        }
        R2_TRY(take(piece));
    }
    return {};
}

Result<> require_replaceable(const Path& target) {
    const std::optional<Found> old = R2_TRY(look_for(target));
    if (old && old->is_directory) {
        return fail(std::errc::is_a_directory);
    }
    return target.is_on_fat() ? Result<>() : fail(std::errc::read_only_file_system);
}

} // namespace

Result<std::unique_ptr<Draft>> Draft::begin(const Path& target) {
    R2_TRY(require_replaceable(target));
    const Path spare = R2_TRY(spare_name(target, ".NEW"));
    return std::make_unique<Draft>(target, R2_TRY(OpenFile::open(spare, mode::overwrite)));
}

Draft::Draft(const Path& target, std::shared_ptr<OpenFile> file) noexcept
    : target_(target), file_(std::move(file)), digest_(empty_digest) {
    file_->set_temporary(true);
}

Draft::~Draft() {
    if (file_) {
        // A draft that cannot be deleted only wastes space.
        static_cast<void>(without_throwing([this] { return file_->remove(); }));
    }
}

Result<> Draft::write(std::span<const std::byte> data) noexcept {
    if (health_) {
        health_ = without_throwing([&] { return gather(data); });
    }
    return health_;
}

Result<> Draft::copy_from(OpenFile& source, std::uint64_t size) {
    return read_in_pieces(source, size, [this](std::span<const std::byte> piece) { return write(piece); });
}

Result<> Draft::commit() {
    R2_TRY(health_);
    R2_TRY(store(std::exchange(gathered_, {})));
    R2_TRY(file_->sync());
    R2_TRY(verify());
    if (const auto old = look_up(target_); old && old->is_directory) {
        return fail(std::errc::is_a_directory);
    }
    R2_TRY(rename_over(file_->path(), target_));
    file_.reset();
    return {};
}

Result<> Draft::gather(std::span<const std::byte> data) {
    if (gathered_.size() + data.size() > piece_size) {
        R2_TRY(store(gathered_));
        gathered_.clear();
    }
    if (data.size() >= piece_size) {
        return store(data);
    }
    gathered_.insert(gathered_.end(), data.begin(), data.end());
    return {};
}

Result<> Draft::store(std::span<const std::byte> data) {
    R2_TRY(file_->write(stored_, data));
    stored_ += data.size();
    digest_ = add_to_digest(digest_, data);
    return {};
}

// The kernel does not report a disk's errors.
Result<> Draft::verify() {
    std::uint64_t digest = empty_digest;
    R2_TRY(read_in_pieces(*file_, stored_, [&](std::span<const std::byte> piece) {
        digest = add_to_digest(digest, piece);
        return Result<>();
    }));
    return digest == digest_ ? Result<>() : fail(Error::not_stored);
}

} // namespace r2::fs::detail
