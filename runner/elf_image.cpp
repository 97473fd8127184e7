#include "elf_image.hpp"

#include <elf.h>

#include <cstring>
#include <r2/abi.hpp>
#include <r2/detail/harness_protocol.hpp>

#include "text.hpp"

namespace r2run {
namespace {

/// Debug information can dwarf the 2 MiB that are loaded, but not by this much.
constexpr std::size_t max_file_size = std::size_t{512} << 20U;

constexpr auto frame = r2::abi::regions::image;

bool holds(std::span<const std::byte> file, std::uint64_t offset, std::uint64_t size) {
    return offset <= file.size() && size <= file.size() - offset;
}

void require_whole(std::span<const std::byte> file, std::uint64_t offset, std::uint64_t size,
                   std::string_view what) {
    if (!holds(file, offset, size)) {
        refuse("truncated: its {} bytes end before its {}", file.size(), what);
    }
}

template <class Record>
std::vector<Record> read_table(std::span<const std::byte> file, std::uint64_t offset, std::size_t count,
                               std::string_view what) {
    std::vector<Record> table(count);
    if (count != 0) {
        require_whole(file, offset, count * sizeof(Record), what);
        std::memcpy(table.data(), &file[offset], count * sizeof(Record));
    }
    return table;
}

Elf64_Ehdr read_header(std::span<const std::byte> file) {
    if (!as_text(file).starts_with(ELFMAG)) {
        refuse("not an ELF file");
    }
    const Elf64_Ehdr header = read_table<Elf64_Ehdr>(file, 0, 1, "ELF header").front();
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
        header.e_machine != EM_X86_64) {
        refuse("not an x86-64 ELF file");
    }
    if (header.e_type == ET_REL) {
        refuse("an object file, not an executable; link it with r2-g++");
    }
    if (header.e_type != ET_EXEC) {
        refuse("not an r2 program: not a static executable; build it with r2-g++");
    }
    if (header.e_phentsize != sizeof(Elf64_Phdr) ||
        (header.e_shnum != 0 && header.e_shentsize != sizeof(Elf64_Shdr))) {
        refuse("damaged: its header gives impossible record sizes");
    }
    return header;
}

std::vector<Elf64_Shdr> read_sections(std::span<const std::byte> file, const Elf64_Ehdr& header) {
    return read_table<Elf64_Shdr>(file, header.e_shoff, header.e_shnum, "section table");
}

/// With a bare -Ttext, the linker leaves the file's headers and notes in a segment at its default address.
/// The kernel skips that, and no program misses it.
bool is_stray_header(const Elf64_Phdr& segment, const Elf64_Ehdr& header, std::span<const Elf64_Phdr> all) {
    std::uint64_t headers_end = header.e_phoff + all.size_bytes();
    for (const Elf64_Phdr& note : all) {
        if (note.p_type == PT_NOTE && note.p_offset < headers_end + note.p_align) {
            headers_end = std::max(headers_end, note.p_offset + note.p_filesz);
        }
    }
    return segment.p_vaddr < frame.start && segment.p_flags == PF_R && segment.p_offset == 0 &&
           segment.p_memsz <= headers_end;
}

ElfImage::Segment checked_segment(std::span<const std::byte> file, const Elf64_Phdr& segment) {
    if (segment.p_filesz > segment.p_memsz) {
        refuse("damaged: the segment at {:#x} is smaller than its contents", segment.p_vaddr);
    }
    if (segment.p_vaddr < frame.start || segment.p_vaddr >= frame.end) {
        refuse("not an r2 program: it has a segment at {:#x}, outside r2's {:#x} to {:#x}", segment.p_vaddr,
               frame.start, frame.end);
    }
    if (const std::uint64_t room = frame.end - segment.p_vaddr; segment.p_memsz > room) {
        refuse("does not fit: the segment at {:#x} ends {} bytes past {:#x}, the end of a program's memory",
               segment.p_vaddr, segment.p_memsz - room, frame.end);
    }
    const std::uint64_t offset = segment.p_filesz != 0 ? segment.p_offset : 0;
    require_whole(file, offset, segment.p_filesz, "code and data");
    return {.address = segment.p_vaddr,
            .memory_size = segment.p_memsz,
            .file_offset = offset,
            .file_size = segment.p_filesz};
}

} // namespace

ElfImage::ElfImage(Bytes file) : file_(std::move(file)) {
    const Elf64_Ehdr header = read_header(file_);
    const auto table = read_table<Elf64_Phdr>(file_, header.e_phoff, header.e_phnum, "segment table");
    for (const auto& entry : table) {
        if (entry.p_type == PT_INTERP) {
            refuse("not an r2 program: it is dynamically linked; build it with r2-g++");
        }
        if (entry.p_type == PT_LOAD && entry.p_memsz != 0 && !is_stray_header(entry, header, table)) {
            segments_.push_back(checked_segment(file_, entry));
        }
    }
    read_sections(file_, header);
    entry_ = header.e_entry;
    if (std::ranges::none_of(segments_, [&](const Segment& s) { return entry_ - s.address < s.file_size; })) {
        refuse("damaged: its entry point {:#x} is outside its code", entry_);
    }
}

ElfImage ElfImage::load(const std::filesystem::path& path) {
    Bytes file = read_file(path, max_file_size);
    try {
        return ElfImage(std::move(file));
    } catch (const std::runtime_error& error) {
        refuse("{}: {}", path.native(), error.what());
    }
}

std::optional<ElfImage::Section> ElfImage::section(std::string_view name) const {
    const Elf64_Ehdr header = read_header(file_);
    const auto sections = read_sections(file_, header);
    if (header.e_shstrndx >= sections.size()) {
        return std::nullopt;
    }
    const std::string wanted = std::string(name) + '\0';
    for (const Elf64_Shdr& entry : sections) {
        const std::uint64_t name_offset = sections[header.e_shstrndx].sh_offset + entry.sh_name;
        if (holds(file_, name_offset, wanted.size()) &&
            as_text(file()).substr(name_offset, wanted.size()) == wanted) {
            return Section{.address = entry.sh_addr, .size = entry.sh_size, .file_offset = entry.sh_offset};
        }
    }
    return std::nullopt;
}

std::optional<ElfImage::Section> ElfImage::harness() const {
    const auto record = section(".r2.harness");
    const auto holds_record = [&](const Segment& segment) {
        const std::uint64_t offset = record->address - segment.address;
        return holds(contents(segment), offset, record->size) &&
               record->file_offset == segment.file_offset + offset;
    };
    const bool is_sound = record && record->size == sizeof(r2::detail::HarnessRecord) &&
                          std::ranges::any_of(segments_, holds_record);
    return is_sound ? record : std::nullopt;
}

Bytes ElfImage::stripped() const {
    Elf64_Ehdr header = read_header(file_);
    std::uint64_t end = std::max(sizeof header, header.e_phoff + (header.e_phnum * sizeof(Elf64_Phdr)));
    for (const Segment& segment : segments_) {
        end = std::max(end, segment.file_offset + segment.file_size);
    }
    const auto kept = file().first(end);
    Bytes result(kept.begin(), kept.end());
    header.e_shoff = 0;
    header.e_shnum = 0;
    header.e_shstrndx = SHN_UNDEF;
    std::memcpy(result.data(), &header, sizeof header);
    return result;
}

} // namespace r2run
