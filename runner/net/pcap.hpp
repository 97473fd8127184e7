#pragma once

#include <filesystem>

#include "net/line.hpp"
#include "posix.hpp"

namespace r2run::net {

/// Writes Ethernet frames in the format of tcpdump. Unbuffered, so that a capture survives a crash.
class PcapFile {
public:
    explicit PcapFile(std::filesystem::path path);

    void record(Frame frame);

private:
    std::filesystem::path path_;
    Fd file_;
};

} // namespace r2run::net
