#include "executable.hpp"

#include <elf.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <r2/abi.hpp>
#include <r2/fs.hpp>
#include <r2/process.hpp>

#include "../core/try.hpp"
#include "../fs/working_directory.hpp"

namespace r2::process::detail {
namespace {

/// The absolute path of the first of `folders`, then of the `bin` folders, that has the file.
Result<std::string> find_in(std::vector<std::string> folders, std::string_view name, bool in_bin_folders) {
    if (in_bin_folders) {
        folders.insert(folders.end(), {"/mnt/tar/bin", "/mnt/usb/bin", "/mnt/iso/bin"});
    }
    for (const std::string& folder : folders) {
        const std::string path = folder + '/' + std::string(name);
        if (fs::exists(path).value_or(false)) {
            return fs::absolute(path);
        }
    }
    return fail(std::errc::no_such_file_or_directory);
}

Result<std::string> locate(std::string_view program) {
    const std::string name = std::string(program) + (file_name(program).contains('.') ? "" : ".ELF");
    if (!name.contains('/')) {
        if (auto found = find_in({"."}, name, true)) {
            return found;
        }
    }
    return fs::absolute(name);
}

/// Where the loader of levels 1 and 2 looks first. That of level 1 knows only the floppy.
Result<std::string> loader_directory() {
    const fs::detail::Path directory = R2_TRY(fs::detail::machine_directory());
    return std::string(directory.is_on_fat() || abi::has_level_2() ? directory.text() : "/mnt/fat");
}

Result<std::string> name_for_loader(const std::string& path) {
    if (abi::has_level_3()) {
        return path;
    }
    if (find_in({R2_TRY(loader_directory())}, file_name(path), abi::has_level_2()) != path) {
        return fail(Error::out_of_loaders_reach);
    }
    return std::string(file_name(path));
}

template <typename Record>
Result<Record> read_record(fs::File& file, std::uint64_t offset) {
    Record record{};
    if (R2_TRY(file.read_at(offset, std::as_writable_bytes(std::span(&record, 1)))) != sizeof record) {
        return fail(Error::not_executable);
    }
    return record;
}

Result<> check_elf(fs::File& file, std::uint64_t size) {
    const auto header = R2_TRY(read_record<Elf64_Ehdr>(file, 0));
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_machine != EM_X86_64 || header.e_type != ET_EXEC || header.e_phoff > size) {
        return fail(Error::not_executable);
    }
    bool has_entry = false;
    for (std::size_t index = 0; index < header.e_phnum; ++index) {
        const auto segment =
            R2_TRY(read_record<Elf64_Phdr>(file, header.e_phoff + (index * sizeof(Elf64_Phdr))));
        // A bare -Ttext leaves the file's headers below the image, where the loader skips them.
        const bool is_headers =
            segment.p_offset == 0 && segment.p_flags == PF_R && segment.p_vaddr < abi::regions::image.start;
        if (segment.p_type != PT_LOAD || is_headers || (segment.p_memsz == 0 && segment.p_filesz == 0)) {
            continue;
        }
        const bool fits =
            abi::regions::image.contains(std::bit_cast<void*>(segment.p_vaddr), segment.p_memsz);
        const bool whole = segment.p_filesz <= std::min(segment.p_memsz, size) &&
                           (segment.p_filesz == 0 || segment.p_offset <= size - segment.p_filesz);
        if (!fits || !whole) {
            return fail(Error::not_executable);
        }
        has_entry |= header.e_entry - segment.p_vaddr < segment.p_filesz;
    }
    return has_entry ? Result<>() : fail(Error::not_executable);
}

} // namespace

Result<Executable> find_executable(std::string_view program) {
    const std::string path = R2_TRY(locate(program));
    auto file = R2_TRY(fs::File::open(path));
    const std::uint64_t size = R2_TRY(file.size());
    R2_TRY(check_elf(file, size));
    std::string name = R2_TRY(name_for_loader(path));
    return Executable{.loader_name = std::move(name), .size = size};
}

} // namespace r2::process::detail
