#include <algorithm>
#include <optional>
#include <vector>

#include "../core/try.hpp"
#include "level_1.hpp"
#include "listing.hpp"
#include "open_file.hpp"

namespace r2::fs::detail {
namespace {

/// Level 1 reads whole files and stores only 512-byte ones, so changes stay in memory until `sync`.
class WholeFile final : public OpenFile {
public:
    explicit WholeFile(const Path& path) noexcept : OpenFile(path) {}

    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> buffer) override {
        if (!contents_) {
            const std::uint64_t size = R2_TRY(this->size());
            if (offset >= size) {
                return 0;
            }
            if (offset == 0 && buffer.size() >= level_1::room_to_read(size)) {
                R2_TRY(level_1::load(path(), size, buffer));
                return size;
            }
            R2_TRY(load(size));
        }
        const auto rest = std::span(*contents_).subspan(std::min<std::uint64_t>(offset, contents_->size()));
        const std::size_t count = std::min(rest.size(), buffer.size());
        std::copy_n(rest.begin(), count, buffer.begin());
        return count;
    }

    Result<> put(std::uint64_t offset, std::span<const std::byte> data) override {
        // Once a write is lost, what remains must not be stored, even if it is 512 bytes long.
        const bool was_whole = !std::exchange(is_spoiled_, true);
        R2_TRY(resize(std::max<std::uint64_t>(R2_TRY(size()), offset + data.size())));
        std::ranges::copy(data, std::span(*contents_).subspan(offset).begin());
        is_spoiled_ = !was_whole;
        return {};
    }

    Result<std::uint64_t> size() override {
        if (contents_) {
            return contents_->size();
        }
        const Found found = R2_TRY(look_up(path()));
        return found.is_directory ? fail(std::errc::is_a_directory) : Result<std::uint64_t>(found.size);
    }

    Result<> resize(std::uint64_t size) override {
        const std::uint64_t current = R2_TRY(this->size());
        if (size > std::max<std::uint64_t>(current, abi::sector_size)) {
            return fail(Error::only_512_bytes);
        }
        if (!contents_) {
            R2_TRY(load(current));
        }
        contents_->resize(size);
        is_changed_ = true;
        return {};
    }

    Result<> sync() override {
        if (!is_changed_ && !is_spoiled_) {
            return {};
        }
        if (is_spoiled_ || contents_->size() != abi::sector_size) {
            return fail(Error::only_512_bytes);
        }
        R2_TRY(level_1::store(path(), level_1::Sector(*contents_)));
        is_changed_ = false;
        return {};
    }

private:
    void start_empty() override {
        contents_.emplace();
        is_changed_ = true;
        is_spoiled_ = false;
    }

    void revert() noexcept override {
        contents_.reset();
        is_changed_ = false;
        is_spoiled_ = false;
    }

    Result<> load(std::uint64_t size) {
        std::vector<std::byte> bytes(level_1::room_to_read(size));
        R2_TRY(level_1::load(path(), size, bytes));
        bytes.resize(size);
        contents_ = std::move(bytes);
        return {};
    }

    std::optional<std::vector<std::byte>> contents_;
    bool is_changed_ = false;
    bool is_spoiled_ = false;
};

} // namespace

std::shared_ptr<OpenFile> make_whole_file(const Path& path) {
    return std::make_shared<WholeFile>(path);
}

} // namespace r2::fs::detail
