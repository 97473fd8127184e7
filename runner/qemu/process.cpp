#include "qemu/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "text.hpp"

namespace r2run::qemu {

MemoryFile::MemoryFile() : fd_(checked(::memfd_create("r2run", 0), "memfd_create")) {}

std::string MemoryFile::path() const {
    return fmt::format("/dev/fd/{}", fd_.get());
}

void MemoryFile::overwrite(std::span<const std::byte> data) const {
    checked(::lseek(fd_.get(), 0, SEEK_SET), "lseek");
    write_all(fd_.get(), data, "a temporary file");
}

Bytes MemoryFile::read_from(std::size_t offset) const {
    const auto size = static_cast<std::size_t>(checked(::lseek(fd_.get(), 0, SEEK_END), "lseek"));
    Bytes data(size - offset);
    checked(::pread(fd_.get(), data.data(), data.size(), static_cast<off_t>(offset)), "pread");
    return data;
}

Bytes MemoryFile::read_new() {
    Bytes data = read_from(consumed_);
    consumed_ += data.size();
    return data;
}

int share(const Fd& fd) {
    checked(::fcntl(fd.get(), F_SETFD, 0), "fcntl");
    return fd.get();
}

Process::Process(std::vector<std::string> command, std::string_view package) : name_(command.front()) {
    std::vector<char*> argv(command.size() + 1);
    std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
    const std::string missing = fmt::format("cannot run it; it is in the package {}", package);
    const Fd nothing = open_file("/dev/null", O_RDONLY);
    const pid_t parent = ::getpid();

    pid_ = checked(::fork(), "fork");
    if (pid_ != 0) {
        return;
    }
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(nothing.get(), STDIN_FILENO);
    ::dup2(log_.fd().get(), STDOUT_FILENO);
    ::dup2(log_.fd().get(), STDERR_FILENO);
    if (::getppid() == parent) { // Otherwise r2run died before the prctl.
        ::execvp(argv.front(), argv.data());
    }
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, missing.data(), missing.size());
    ::_exit(1);
}

Process::~Process() {
    if (pid_ != 0) {
        ::kill(pid_, SIGKILL);
        ::waitpid(pid_, nullptr, 0);
    }
}

void Process::wait() {
    int status = 0;
    checked(::waitpid(std::exchange(pid_, 0), &status, 0), "waitpid");
    if (status != 0) {
        const Bytes log = log_.read_from(0);
        refuse("{} failed: {}", name_, log.empty() ? "it was killed" : trimmed(as_text(log)));
    }
}

} // namespace r2run::qemu
