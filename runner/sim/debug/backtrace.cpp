#include "sim/debug/backtrace.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include <fmt/core.h>

namespace r2run::sim {
namespace {

constexpr pid_t only_thread = 1;
constexpr std::size_t most_frames = 100'000;
constexpr std::size_t most_lines = 32;

struct Unwind {
    Registers registers;
    const WordReader* read;
    std::vector<Dwarf_Addr> addresses; ///< Innermost first; for a caller, inside its call instruction.
};

constexpr Dwfl_Callbacks elf_callbacks{
    .find_elf = nullptr,
    // Only what is in the file itself: the standard search can ask a debuginfod server.
    .find_debuginfo = [](auto...) { return -1; },
    .section_address = nullptr,
    .debuginfo_path = nullptr,
};

constexpr Dwfl_Thread_Callbacks thread_callbacks{
    .next_thread = [](Dwfl*, void* unwind, void** thread_argument) -> pid_t {
        return std::exchange(*thread_argument, unwind) == nullptr ? only_thread : 0;
    },
    .get_thread = nullptr,
    .memory_read =
        [](Dwfl*, Dwarf_Addr address, Dwarf_Word* result, void* unwind) {
            const auto word = (*static_cast<Unwind*>(unwind)->read)(address);
            *result = word.value_or(0);
            return word.has_value();
        },
    .set_initial_registers =
        [](Dwfl_Thread* thread, void* unwind) {
            const Registers& r = static_cast<Unwind*>(unwind)->registers;
            const std::array<Dwarf_Word, 17> in_dwarf_order{r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi,
                                                            r.rbp, r.rsp, r.r8,  r.r9,  r.r10, r.r11,
                                                            r.r12, r.r13, r.r14, r.r15, r.rip};
            return dwfl_thread_state_registers(thread, 0, in_dwarf_order.size(), in_dwarf_order.data());
        },
    .detach = nullptr,
    .thread_detach = nullptr,
};

int collect_frame(Dwfl_Frame* frame, void* unwind) {
    auto& addresses = static_cast<Unwind*>(unwind)->addresses;
    Dwarf_Addr address = 0;
    bool is_innermost = false;
    if (!dwfl_frame_pc(frame, &address, &is_innermost)) {
        return DWARF_CB_ABORT;
    }
    addresses.push_back(is_innermost ? address : address - 1);
    return addresses.size() < most_frames ? DWARF_CB_OK : DWARF_CB_ABORT;
}

template <class T>
using Malloced = std::unique_ptr<T, decltype([](void* memory) { std::free(memory); })>;

std::string demangled(const char* symbol) {
    if (symbol == nullptr) {
        return "??";
    }
    const bool is_mangled = std::string_view(symbol).starts_with("_Z");
    const Malloced<char> name(is_mangled ? ::abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                                         : nullptr);
    return name ? name.get() : symbol;
}

std::string place(const char* file, Dwarf_Word line) {
    return file == nullptr ? "" : fmt::format(" at {}:{}", file, line);
}

/// Where an inlined function was called.
std::string call_site(Dwarf_Die& unit, Dwarf_Die& inlined) {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files* files = nullptr;
    dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file);
    dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &line);
    dwarf_getsrcfiles(&unit, &files, nullptr);
    return place(dwarf_filesrc(files, file, nullptr, nullptr), line);
}

/// The functions that are running at this address: those inlined there, then the one that holds them.
std::vector<std::string> functions_at(Dwfl_Module* module, Dwarf_Addr address) {
    int line = 0;
    const char* file =
        dwfl_lineinfo(dwfl_module_getsrc(module, address), nullptr, &line, nullptr, nullptr, nullptr);
    std::string where = place(file, static_cast<Dwarf_Word>(line));

    std::vector<std::string> functions;
    Dwarf_Addr bias = 0;
    Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
    Dwarf_Die* found = nullptr;
    if (unit != nullptr && dwarf_getscopes(unit, address - bias, &found) > 0) {
        const Malloced<Dwarf_Die> innermost(std::exchange(found, nullptr));
        const int count = dwarf_getscopes_die(innermost.get(), &found);
        const Malloced<Dwarf_Die> scopes(found);
        for (Dwarf_Die& scope : std::span(scopes.get(), static_cast<std::size_t>(std::max(count, 0)))) {
            if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
                functions.push_back(demangled(dwarf_diename(&scope)) + where);
                where = call_site(*unit, scope);
            }
        }
    }
    functions.push_back(demangled(dwfl_module_addrname(module, address)) + where);
    return functions;
}

std::string format_frames(Dwfl_Module* module, std::span<const Dwarf_Addr> addresses) {
    std::string text;
    for (std::size_t depth = 0, lines = 0; depth < addresses.size(); ++lines) {
        if (lines == most_lines) {
            return text + "  ...\n";
        }
        const Dwarf_Addr address = addresses[depth];
        for (const std::string& function : functions_at(module, address)) {
            text += fmt::format("  #{:<2} {:#x} in {}\n", depth, address, function);
        }
        const std::size_t first = depth;
        while (depth < addresses.size() && addresses[depth] == address) {
            ++depth;
        }
        if (depth - first > 1) {
            text += fmt::format("      ({} such frames)\n", depth - first);
        }
    }
    return text;
}

} // namespace

std::string backtrace(const ElfImage& image, const Registers& registers, const WordReader& read) {
    const Fd file(checked(memfd_create("program", MFD_CLOEXEC), "cannot read symbols"));
    write_all(file.get(), image.file(), "the symbols");

    const std::unique_ptr<Dwfl, decltype(&dwfl_end)> session(dwfl_begin(&elf_callbacks), dwfl_end);
    Dwfl_Module* module = dwfl_report_elf(session.get(), "program", "program", dup(file.get()), 0, false);
    dwfl_report_end(session.get(), nullptr, nullptr);
    if (module == nullptr) {
        return fmt::format("  #0  {:#x} ({})\n", registers.rip, dwfl_errmsg(-1));
    }

    Unwind unwind{.registers = registers, .read = &read, .addresses = {}};
    if (const auto caller = read(registers.rsp); caller && !read(registers.rip)) {
        // A call through a bad pointer: nothing has run there, so the return address is still on top.
        unwind.addresses.push_back(registers.rip);
        unwind.registers.rip = *caller - 1;
        unwind.registers.rsp += sizeof *caller;
    }
    dwfl_attach_state(session.get(), nullptr, only_thread, &thread_callbacks, &unwind);
    dwfl_getthread_frames(session.get(), only_thread, collect_frame, &unwind);
    return format_frames(module, unwind.addresses);
}

} // namespace r2run::sim
