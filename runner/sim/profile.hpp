#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace r2run::sim {

/// How the kernel of one ABI level behaves, beyond what the spec says about each call.
/// A defect of level 1 stays in later levels unless upstream documents its fix.
struct Profile {
    int level;

    // Time and scheduling.
    std::chrono::milliseconds tick{level == 1 ? 10 : 1};
    std::size_t slots = level >= 3 ? 32 : 10;
    bool kernel_tasks_take_turns = level == 1; ///< The clock and the shell never block.
    bool blocking_is_immediate = level >= 2;   ///< Otherwise a blocked task runs on until the next tick.
    bool saves_fpu = level >= 3;
    bool preserves_rcx = level >= 3;

    // Processes and memory.
    bool checks_whole_range = level >= 2; ///< Otherwise only the start, and the heap is refused.
    bool accepts_low_stacks = level >= 3;
    bool frames_follow_slots = level >= 2; ///< Otherwise they follow the launch count.
    bool recycles_page_tables = level >= 2;
    bool reclaims_crashed_slots = level >= 2;
    bool stages_in_caller = level <= 2;
    bool stacks_avoid_image = level >= 3;
    bool frees_heap_at_exit = level >= 2;
    bool heap_grows = level >= 3;
    bool lists_rip = level >= 2;
    bool terminates_path = level >= 2; ///< A NUL follows the string in the system information.
    bool terminates_user = level >= 3;

    // Files.
    bool normalises_paths = level >= 3; ///< One tree of mounts, in which `.` and `..` work.
    bool mount_names_ignore_case = level >= 2;
    bool files_take_paths = level >= 2; ///< Reads and writes reach into subdirectories.
    bool edits_take_paths = level >= 3; ///< So do renames and deletions.
    bool reads_whole_sectors = level <= 2;
    bool sees_whole_subdirectories = level >= 2; ///< Otherwise only their first sector.
    bool creates_in_any_slot = level >= 3;       ///< Otherwise only in a directory's first sector.
    bool deletes_exactly = level >= 2;           ///< Otherwise by base name alone, leaking the clusters.
    bool renames_exactly = level >= 3;       ///< Otherwise by base name alone, even onto an existing name.
    bool writes_past_full_disk = level == 1; ///< A new file is then listed, but its data is lost.
    bool creates_empty_files = level >= 3;   ///< Undocumented, so levels 2 and 3 take one reading each.
    bool searches_for_programs = level >= 2;
    bool has_archive = level >= 2;
    std::string_view archive_path = level >= 3 ? "/mnt/tar" : "/mnt/usb";
    bool has_ramdisk = level >= 3;

    // Devices.
    bool interprets_escapes = level >= 3;
    bool plays_any_midi_format = level >= 2;
    bool survives_long_midi = level >= 3;

    // Network.
    std::size_t frames_per_tick = level == 1 ? 1 : 16;
    std::size_t queue_length = level == 1 ? 10 : 64;
    bool has_one_frame_buffer = level == 1;
    bool has_short_ring = level == 1; ///< A full-size frame at the very end of the ring is lost.
    bool releases_driver = level >= 2;
    bool ports_are_owned = level >= 3; ///< Exclusive, and released at exit.
    bool reads_call_variants =
        level >= 3; ///< Otherwise net_register and mem_info ignore their second argument.
    bool detects_missing_card = level >= 3;
    bool routes_locally = level >= 3; ///< Full loopback, shared ARP replies, delivery without a driver.
};

} // namespace r2run::sim
