#include "sim/debug/call_record.hpp"

#include <algorithm>
#include <deque>

#include <r2/abi/kernel/trace.hpp>

#include "posix.hpp"

namespace r2run::sim {

using abi::kernel::Access;

/// Memory as the call saw it: each excerpt, and zeros after it.
class CallRecord::Replay final : public abi::kernel::Memory {
public:
    explicit Replay(std::span<const Excerpt> excerpts) : excerpts_(excerpts) {}

    std::optional<std::byte*> resolve(const Access& access) override {
        Bytes* buffer = restore(access);
        return buffer != nullptr ? std::optional(buffer->data()) : std::nullopt;
    }

    std::optional<std::string_view> resolve_string(const Access& access) override {
        const Bytes* buffer = restore(access);
        return buffer != nullptr ? std::optional(as_text(*buffer)) : std::nullopt;
    }

private:
    Bytes* restore(const Access& access) {
        const auto excerpt = std::ranges::find(excerpts_, access.argument, &Excerpt::argument);
        if (excerpt == excerpts_.end()) {
            return nullptr;
        }
        Bytes& buffer = buffers_.emplace_back(excerpt->source.size());
        std::copy_n(excerpt->start.begin(), excerpt->size(), buffer.begin());
        return &buffer;
    }

    std::span<const Excerpt> excerpts_;
    std::deque<Bytes> buffers_;
};

void CallRecord::begin(std::uint64_t pid, const abi::kernel::Registers& registers,
                       abi::kernel::Memory& memory) {
    pid_ = pid;
    registers_ = registers;
    memory_ = &memory;
    result_.reset();
    was_injected_ = false;
    excerpt_count_ = 0;
}

void CallRecord::mark_injected(int level) {
    was_injected_ = true;
    abi::kernel::describe(*this, registers_, level, std::nullopt);
}

void CallRecord::finish(Word result) {
    result_ = result;
    for (Excerpt& excerpt : std::span(excerpts_).first(excerpt_count_)) {
        if (excerpt.is_written) {
            std::copy_n(excerpt.source.begin(), excerpt.size(), excerpt.start.begin());
        }
    }
}

std::string CallRecord::describe(int level) const {
    Replay replay({excerpts_.data(), excerpt_count_});
    return abi::kernel::describe(replay, registers_, level, result_) + (was_injected_ ? " (injected)" : "");
}

std::optional<std::byte*> CallRecord::resolve(const Access& access) {
    const auto bytes = memory_->resolve(access);
    if (bytes) {
        keep(access, {*bytes, access.size});
    }
    return bytes;
}

std::optional<std::string_view> CallRecord::resolve_string(const Access& access) {
    const auto text = memory_->resolve_string(access);
    if (text) {
        keep(access, bytes_of(*text));
    }
    return text;
}

void CallRecord::keep(const Access& access, std::span<const std::byte> source) {
    Excerpt& excerpt = excerpts_.at(excerpt_count_++);
    excerpt.argument = access.argument;
    excerpt.source = source;
    excerpt.is_written = access.writes;
    std::copy_n(source.begin(), excerpt.size(), excerpt.start.begin());
}

} // namespace r2run::sim
