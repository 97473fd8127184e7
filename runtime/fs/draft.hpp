#pragma once

#include <memory>
#include <span>
#include <vector>

#include "open_file.hpp"

namespace r2::fs::detail {

/// The next version of a file, under a spare name until `commit`. Otherwise it is deleted.
class Draft {
public:
    static Result<std::unique_ptr<Draft>> begin(const Path& target);

    Draft(const Path& target, std::shared_ptr<OpenFile> file) noexcept;
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    Result<> write(std::span<const std::byte> data) noexcept;
    /// Writes the first `size` bytes of `source`.
    Result<> copy_from(OpenFile& source, std::uint64_t size);
    Result<> commit();

    [[nodiscard]] const Path& target() const noexcept { return target_; }

private:
    Result<> gather(std::span<const std::byte> data);
    Result<> store(std::span<const std::byte> data);
    Result<> verify();

    Path target_;
    std::shared_ptr<OpenFile> file_;
    std::vector<std::byte> gathered_;
    std::uint64_t stored_ = 0;
    std::uint64_t digest_;
    Result<> health_;
};

} // namespace r2::fs::detail
