#pragma once

#include <sys/types.h>

#include <csignal>
#include <stdexcept>
#include <string>
#include <vector>

#include "posix.hpp"

namespace r2run::qemu {

/// A file without a name, which a child reaches by path(). However r2run ends, nothing is left on disk.
class MemoryFile {
public:
    MemoryFile();

    [[nodiscard]] const Fd& fd() const { return fd_; }
    [[nodiscard]] std::string path() const;

    void overwrite(std::span<const std::byte> data) const;
    [[nodiscard]] Bytes read_from(std::size_t offset) const;

    /// What has been appended since the last call.
    [[nodiscard]] Bytes read_new();

private:
    Fd fd_;
    std::size_t consumed_ = 0;
};

/// Lets children inherit the descriptor, and returns its number.
int share(const Fd& fd);

/// A child that outlives neither this object nor r2run itself, and does not get the terminal's Ctrl-C.
class Process {
public:
    /// The child has ended, without an error, while it was still needed.
    struct Ended : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    /// `package` is named in the error if the program is missing.
    Process(std::vector<std::string> command, std::string_view package);
    Process(const Process&) = delete;
    Process(Process&&) = delete;
    Process& operator=(const Process&) = delete;
    Process& operator=(Process&&) = delete;
    ~Process();

    /// Waits for the end. If that was a failure, throws with what the child printed.
    void wait();

private:
    std::string name_;
    MemoryFile log_;
    pid_t pid_ = 0;
};

} // namespace r2run::qemu
