// newlib's tmpfile deletes a file and goes on using it, which no r2 kernel allows. This one is in memory.

#include <algorithm>
#include <cstdio>
#include <deque>
#include <memory>

#include "../core/try.hpp"
#include "file_calls.hpp"

using r2::Result;
using r2::libc::c_call;

namespace {

struct MemoryFile {
    std::deque<char> bytes; // grows without needing twice its size
    std::size_t position = 0;
};

ssize_t read_memory(void* cookie, char* buffer, std::size_t size) {
    auto& [bytes, position] = *static_cast<MemoryFile*>(cookie);
    const auto start = bytes.begin() + static_cast<long>(std::min(position, bytes.size()));
    const long count = std::min(static_cast<long>(size), bytes.end() - start);
    std::copy_n(start, count, buffer);
    position += static_cast<std::size_t>(count);
    return count;
}

ssize_t write_memory(void* cookie, const char* data, std::size_t size) {
    MemoryFile& file = *static_cast<MemoryFile*>(cookie);
    return c_call([&]() -> Result<std::size_t> {
        if (file.position + size > r2::fs::detail::OpenFile::max_size) {
            return r2::fail(std::errc::file_too_large);
        }
        file.bytes.resize(std::max(file.bytes.size(), file.position + size));
        std::copy_n(data, size, file.bytes.begin() + static_cast<long>(file.position));
        file.position += size;
        return size;
    });
}

int seek_memory(void* cookie, off_t* offset, int origin) {
    MemoryFile& file = *static_cast<MemoryFile*>(cookie);
    return c_call([&]() -> Result<> {
        file.position = R2_TRY(r2::libc::seek_target(*offset, origin, file.position, file.bytes.size()));
        *offset = static_cast<off_t>(file.position);
        return {};
    });
}

int close_memory(void* cookie) {
    delete static_cast<MemoryFile*>(cookie);
    return 0;
}

} // namespace

extern "C" std::FILE* tmpfile() {
    std::FILE* stream = nullptr;
    c_call([&]() -> Result<> {
        auto file = std::make_unique<MemoryFile>();
        stream = fopencookie(file.get(), "w+", {read_memory, write_memory, seek_memory, close_memory});
        if (stream != nullptr) {
            static_cast<void>(file.release());
        }
        return {};
    });
    return stream;
}
