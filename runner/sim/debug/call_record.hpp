#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <r2/abi/kernel/handlers.hpp>

#include "sim/abi.hpp"

namespace r2run::sim {

/// One call, with the start of each buffer that it used. Keeping it is cheap, and describing it can wait
/// until a trace or a crash report asks. It stands between the dispatcher and memory to learn of those
/// buffers.
class CallRecord final : public abi::kernel::Memory {
public:
    void begin(std::uint64_t pid, const abi::kernel::Registers& registers, abi::kernel::Memory& memory);

    /// Notes the result, and what the call has written. Without this it counts as never having returned.
    void finish(Word result);

    /// For a call that is not dispatched: decodes its arguments without acting on them.
    void mark_injected(int level);

    [[nodiscard]] std::optional<std::uint64_t> pid() const { return pid_; }

    /// A line such as `chdir(path="SUB") = file_not_found`.
    [[nodiscard]] std::string describe(int level) const;

    std::optional<std::byte*> resolve(const abi::kernel::Access& access) override;
    std::optional<std::string_view> resolve_string(const abi::kernel::Access& access) override;

private:
    class Replay;

    struct Excerpt {
        std::string_view argument;
        std::span<const std::byte> source;
        bool is_written;
        std::array<std::byte, 1024> start;

        [[nodiscard]] std::size_t size() const { return std::min(source.size(), start.size()); }
    };

    void keep(const abi::kernel::Access& access, std::span<const std::byte> source);

    std::optional<std::uint64_t> pid_;
    abi::kernel::Registers registers_{};
    abi::kernel::Memory* memory_ = nullptr;
    std::optional<Word> result_;
    bool was_injected_ = false;
    std::array<Excerpt, 4> excerpts_{};
    std::size_t excerpt_count_ = 0;
};

} // namespace r2run::sim
