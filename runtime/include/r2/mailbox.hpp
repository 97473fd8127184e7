#pragma once

#include <cstddef>
#include <optional>
#include <r2/memory.hpp>
#include <r2/result.hpp>
#include <r2/task/task.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace r2::process {

using Message = std::vector<std::byte>;

/// Receives messages from other programs, on every ABI level.
///
/// The kernel's own messages lose their contents, so these travel through its shared heap instead. Give
/// `address()` to the senders, as an argument or in a file.
class Mailbox {
public:
    static constexpr std::size_t max_message_size = 512;
    static constexpr std::size_t capacity = 16;

    [[nodiscard]] static Result<Mailbox> create();

    Mailbox(Mailbox&&) noexcept = default;
    Mailbox& operator=(Mailbox other) noexcept {
        std::swap(block_, other.block_);
        return *this;
    }
    /// Later sends fail.
    ~Mailbox();

    /// One word of at most 25 characters.
    [[nodiscard]] std::string address() const;

    /// The oldest message, if there is one.
    [[nodiscard]] std::optional<Message> try_receive();

    [[nodiscard]] task<Message> receive();

private:
    explicit Mailbox(memory::KernelBlock block) noexcept : block_(std::move(block)) {}

    memory::KernelBlock block_;
};

/// Queues a message whole, or fails: with `std::errc::message_size` if it is too long, `no_buffer_space` if
/// the mailbox is full, `connection_refused` if it is gone, and `invalid_argument` if `address` is not one.
[[nodiscard]] Result<> send(std::string_view address, std::span<const std::byte> message);

[[nodiscard]] inline Result<> send(std::string_view address, std::string_view text) {
    return send(address, std::as_bytes(std::span(text)));
}

} // namespace r2::process
