#include "sim/debug/debugger.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace r2run::sim {
namespace {

[[noreturn]] void become_gdb(const std::filesystem::path& program, pid_t simulator) {
    // Calls, ticks and faults are all signals that the simulator must get. It answers a fault with SIGABRT.
    std::vector<std::string> words{
        "gdb",   "--quiet",
        "-iex",  "set exec-file-mismatch off",
        "-iex",  "set auto-solib-add off",
        "-ex",   "handle SIGSEGV SIGBUS SIGILL SIGFPE SIGSYS SIGALRM nostop noprint pass",
        "-ex",   "tbreak main",
        "-ex",   "continue",
        "--se",  std::filesystem::absolute(program),
        "--pid", std::to_string(simulator)};
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    execvp(arguments.front(), arguments.data());
    throw std::system_error(errno, std::generic_category(), "cannot start gdb");
}

bool is_traced() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "TracerPid:") {
    }
    return status >> word && word != "0";
}

} // namespace

Debugger::Debugger(const std::filesystem::path& program) {
    auto [ours, theirs] = socket_pair(SOCK_STREAM);
    const pid_t simulator = checked(fork(), "cannot start gdb");
    if (simulator == 0) {
        checked(prctl(PR_SET_PDEATHSIG, SIGTERM), "cannot follow gdb");
        ready_ = std::move(theirs);
        return;
    }
    theirs = {};
    if (char ready = 0; read(ours.get(), &ready, 1) == 1) {
        become_gdb(program, simulator);
    }
    // The simulator has refused to start, and said why.
    int status = 0;
    waitpid(simulator, &status, 0);
    _exit(WEXITSTATUS(status));
}

void Debugger::attach() {
    write_all(ready_.get(), bytes_of("!"), "gdb");
    while (!is_traced()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

void Debugger::stop_on_return() {
    // Blocked until the handler returns, which restores the program's mask along with its registers.
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGABRT);
    pthread_sigmask(SIG_BLOCK, &mask, nullptr);
    checked(raise(SIGABRT), "cannot stop in gdb");
}

} // namespace r2run::sim
