#pragma once

#include <string_view>

#include "path.hpp"

/// Changes to a FAT directory that reach the entry they name, and are checked afterwards.
///
/// The caller has made sure that the source exists.
namespace r2::fs::detail {

/// A free name beside `sibling` that recalls it: `$SCOR001.NEW` for `SCORE.DAT` and `.NEW`.
Result<Path> spare_name(const Path& sibling, std::string_view extension);

/// `to` is a free name in the same directory.
Result<> rename_entry(const Path& from, const Path& to);

/// Like `rename_entry`, but replaces a file at `to`. That file keeps another name until `from` has its place.
Result<> rename_over(const Path& from, const Path& to);

/// The name is free.
Result<> create_directory_entry(const Path& path);

/// On level 1 this also deletes a directory, with all that it holds.
Result<> delete_entry(const Path& path);

} // namespace r2::fs::detail
