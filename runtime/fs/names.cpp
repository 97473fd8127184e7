#include "names.hpp"

#include <algorithm>
#include <optional>

#include "../core/try.hpp"
#include "listing.hpp"
#include "working_directory.hpp"

namespace r2::fs::detail {
namespace {

// The entry that a kernel which compares only the base of a name would take for `path`, if it is another.
Result<std::optional<Path>> find_namesake(const Path& path) {
    const PartialListing listing = R2_TRY(read_directory(path.parent()));
    const auto first = std::ranges::find(listing.entries, base_of(path.name()),
                                         [](const Entry& entry) { return base_of(entry.name); });
    if (first == listing.entries.end()) {
        return fail(Error::directory_too_large);
    }
    if (first->name == path.name()) {
        return std::nullopt;
    }
    return R2_TRY(path.parent().child(first->name));
}

Result<> rename_first_match(const Path& from, const Path& to) {
    const Path target = to;
    R2_TRY(with_kernel_name(from, [&](const char* name) { return abi::rename(name, target.name().data()); }));
    return R2_TRY(is_visible(to)) ? Result<>() : fail(Error::not_stored);
}

Result<> delete_first_match(const Path& path) {
    R2_TRY(with_kernel_name(path, [](const char* name) { return abi::delete_file(name); }));
    return R2_TRY(is_visible(path)) ? fail(Error::not_stored) : Result<>();
}

// Undoes a rename, if it happened and nothing has taken the name since. Even one that failed may have.
Result<> put_back(const Path& aside, const Path& original) {
    const bool is_needed = R2_TRY(is_visible(aside)) && !R2_TRY(is_visible(original));
    return is_needed ? rename_entry(aside, original) : Result<>();
}

// Asked to change A.TXT, level 1 changes A.ELF if that comes first. So such entries step aside meanwhile.
Result<> without_namesakes(const Path& path, const std::function<Result<>()>& change) {
    const std::optional<Path> namesake = R2_TRY(find_namesake(path));
    if (!namesake) {
        return change();
    }
    const Path aside =
        R2_TRY(spare_name(*namesake, namesake->name().substr(base_of(namesake->name()).size())));
    Result<> result = rename_first_match(*namesake, aside);
    if (result) {
        result = without_namesakes(path, change);
    }
    // A bystander must get its name back, so that is worth a second try.
    if (!put_back(aside, *namesake)) {
        R2_TRY(put_back(aside, *namesake));
    }
    return result;
}

} // namespace

Result<Path> spare_name(const Path& sibling, std::string_view extension) {
    // Counting on keeps apart the names of files that are not on the disk yet.
    static constinit unsigned counter = 0;
    constexpr unsigned names = 1000;
    for (unsigned attempt = 0; attempt < names; ++attempt) {
        std::string name = "$";
        name.append(base_of(sibling.name()).substr(0, 4));
        name.append(std::to_string(names + ++counter % names), 1).append(extension);
        const Path path = R2_TRY(sibling.parent().child(name));
        if (!R2_TRY(is_visible(path))) {
            return path;
        }
    }
    return fail(std::errc::file_exists);
}

Result<> rename_entry(const Path& from, const Path& to) {
    // How level 2 matches a name to rename is not documented.
    const auto change = [&] { return rename_first_match(from, to); };
    return abi::has_level_3() ? change() : without_namesakes(from, change);
}

Result<> rename_over(const Path& from, const Path& to) {
    if (!R2_TRY(is_visible(to))) {
        return rename_entry(from, to);
    }
    const Path old = R2_TRY(spare_name(to, ".OLD"));
    Result<> result = rename_entry(to, old);
    if (result) {
        result = rename_entry(from, to);
    }
    if (!result) {
        R2_TRY(put_back(old, to));
        return result;
    }
    return delete_entry(old);
}

Result<> create_directory_entry(const Path& path) {
    const Path copy = path;
    R2_TRY(abi::mkdir(path.parent().c_str(), copy.name().data()));
    return R2_TRY(is_visible(path)) ? Result<>() : fail(Error::not_stored);
}

Result<> delete_entry(const Path& path) {
    const auto change = [&] { return delete_first_match(path); };
    return abi::has_level_2() ? change() : without_namesakes(path, change);
}

} // namespace r2::fs::detail
