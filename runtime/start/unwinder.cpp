// The distribution's unwinder asks glibc's dynamic loader where the unwind tables are.

#include <cstddef>
#include <cstdint>

extern "C" {

extern std::byte __r2_eh_frame_hdr[];

/// The start of glibc's `struct dl_find_object`.
struct FoundObject {
    std::uint64_t flags;
    void* map_start;
    void* map_end;
    void* link_map;
    void* eh_frame_header;
};

int _dl_find_object(void* /*address*/, FoundObject* found) {
    found->eh_frame_header = __r2_eh_frame_hdr;
    return 0;
}
}
