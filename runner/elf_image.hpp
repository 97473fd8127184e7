#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "posix.hpp"

namespace r2run {

/// An executable that r2 can load: static, x86-64, whole, and inside the program frame.
class ElfImage {
public:
    struct Segment {
        std::uint64_t address;
        std::uint64_t memory_size; ///< At least `file_size`; the rest is zeroed.
        std::uint64_t file_offset;
        std::uint64_t file_size;
    };

    struct Section {
        std::uint64_t address;
        std::uint64_t size;
        std::uint64_t file_offset;
    };

    /// Checks the file. Throws std::runtime_error saying what is wrong with it.
    explicit ElfImage(Bytes file);

    /// Reads and checks the file; the error also names it.
    [[nodiscard]] static ElfImage load(const std::filesystem::path& path);

    [[nodiscard]] std::span<const std::byte> file() const { return file_; }
    [[nodiscard]] std::uint64_t entry() const { return entry_; }
    [[nodiscard]] std::span<const Segment> segments() const { return segments_; }

    [[nodiscard]] std::span<const std::byte> contents(const Segment& segment) const {
        return file().subspan(segment.file_offset, segment.file_size);
    }

    /// Finds a section by name, such as ".stack". Sections outlive `strip`; symbols do not.
    [[nodiscard]] std::optional<Section> section(std::string_view name) const;

    /// Where the HarnessRecord is, in a program that was linked with this SDK's runtime.
    [[nodiscard]] std::optional<Section> harness() const;

    /// The file without what a loader ignores: sections, symbols and debug information.
    [[nodiscard]] Bytes stripped() const;

private:
    Bytes file_;
    std::uint64_t entry_ = 0;
    std::vector<Segment> segments_;
};

} // namespace r2run
