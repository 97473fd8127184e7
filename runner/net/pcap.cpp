#include "net/pcap.hpp"

#include <fcntl.h>

namespace r2run::net {
namespace {

// In the writer's byte order, which readers learn from the magic number.
struct FileHeader {
    std::uint32_t magic = 0xa1b2c3d4;
    std::uint16_t major_version = 2;
    std::uint16_t minor_version = 4;
    std::uint64_t reserved = 0;
    std::uint32_t snapshot_length = 65535;
    std::uint32_t link_type = 1; // Ethernet
};

struct RecordHeader {
    std::uint32_t seconds;
    std::uint32_t microseconds;
    std::uint32_t captured_length;
    std::uint32_t original_length;
};

} // namespace

PcapFile::PcapFile(std::filesystem::path path)
    : path_(std::move(path)), file_(open_file(path_, O_WRONLY | O_CREAT | O_TRUNC)) {
    const FileHeader header;
    write_all(file_.get(), std::as_bytes(std::span(&header, 1)), path_.native());
}

void PcapFile::record(Frame frame) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    const auto seconds = std::chrono::floor<std::chrono::seconds>(now);
    const RecordHeader header{
        .seconds = static_cast<std::uint32_t>(seconds.count()),
        .microseconds = static_cast<std::uint32_t>((now - seconds) / std::chrono::microseconds(1)),
        .captured_length = static_cast<std::uint32_t>(frame.size()),
        .original_length = static_cast<std::uint32_t>(frame.size()),
    };
    write_all(file_.get(), std::as_bytes(std::span(&header, 1)), path_.native());
    write_all(file_.get(), frame, path_.native());
}

} // namespace r2run::net
