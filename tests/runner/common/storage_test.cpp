#include <catch2/catch.hpp>
#include <cstdlib>
#include <random>

#include "host_folder.hpp"
#include "qemu/floppy_image.hpp"

using namespace r2run;
using Catch::Contains;
namespace fs = std::filesystem;

namespace {

Bytes bytes(std::string_view text) {
    return {bytes_of(text).begin(), bytes_of(text).end()};
}

class Scratch {
public:
    Scratch() {
        std::string pattern = fs::temp_directory_path() / "r2run-test-XXXXXX";
        REQUIRE(::mkdtemp(pattern.data()) != nullptr);
        root_ = pattern;
    }
    Scratch(const Scratch&) = delete;
    Scratch(Scratch&&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    Scratch& operator=(Scratch&&) = delete;
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(root_, ignored);
    }

    fs::path operator/(const char* name) const { return root_ / name; }

    void put(const char* name, std::string_view text) const {
        fs::create_directories((root_ / name).parent_path());
        write_file(root_ / name, bytes_of(text));
    }

    [[nodiscard]] std::string get(const char* name) const {
        return std::string(as_text(read_file(root_ / name, floppy_capacity)));
    }

    [[nodiscard]] HostFolder open(const char* name = "") const { return {root_ / name, floppy_capacity}; }

private:
    fs::path root_;
};

FileTree random_tree(std::mt19937& random) {
    FileTree tree;
    std::vector<std::string> folders{""};
    for (int index = 0; index < 60; ++index) {
        const std::string name = folders[random() % folders.size()] + "F" + std::to_string(index);
        if (random() % 12 == 0) {
            tree.emplace(name, std::nullopt);
            folders.push_back(name + '/');
            continue;
        }
        Bytes contents((random() % 4 * 512) + (random() % 3));
        std::ranges::generate(contents, [&] { return static_cast<std::byte>(random()); });
        tree.emplace(name + ".BIN", contents);
    }
    return tree;
}

// From the FAT specification's 1.44 MB example.
constexpr std::size_t table_offset = 0x200;
constexpr std::size_t root_offset = 0x2600;

} // namespace

TEST_CASE("a folder is read with FAT's names") {
    const Scratch scratch;
    scratch.put("sub/a.txt", "a");
    scratch.put("much-too-long.txt", "b");
    scratch.put("a.b.c", "c");
    fs::create_symlink("sub/a.txt", scratch / "link");
    CHECK(scratch.open().files() == FileTree{{"SUB", std::nullopt}, {"SUB/A.TXT", bytes("a")}});

    CHECK_THROWS_WITH(HostFolder(scratch / "sub", 0), Contains("does not fit"));
    scratch.put("sub/A.txt", "d");
    CHECK_THROWS_WITH(scratch.open(), Contains("would both be SUB/A.TXT"));
}

TEST_CASE("only what changed is written back, under the host's spelling") {
    const Scratch scratch;
    for (const char* name :
         {"same.txt", "edit.txt", "kind", "old/gone.txt", "kept/gone.txt", "kept/.unseen"}) {
        scratch.put(name, "before");
    }
    fs::permissions(scratch / "edit.txt", fs::perms::owner_all);
    HostFolder folder = scratch.open();
    scratch.put("same.txt", "edited on the host meanwhile");

    const FileTree after{{"SAME.TXT", bytes("before")},
                         {"EDIT.TXT", bytes("after")},
                         {"KIND", std::nullopt},
                         {"KIND/NEW.TXT", bytes("new")}};
    folder.write_back(after);
    CHECK(folder.files() == after);
    CHECK(scratch.get("same.txt") == "edited on the host meanwhile");
    CHECK(scratch.get("edit.txt") == "after");
    CHECK(fs::status(scratch / "edit.txt").permissions() == fs::perms::owner_all);
    CHECK(scratch.get("KIND/NEW.TXT") == "new");
    CHECK_FALSE(fs::exists(scratch / "old"));
    CHECK_FALSE(fs::exists(scratch / "kept/gone.txt"));
    CHECK(scratch.get("kept/.unseen") == "before");
}

TEST_CASE("writing back follows no link, and then removes nothing") {
    const Scratch scratch;
    scratch.put("outside/FILE", "secret");
    scratch.put("floppy/OLD", "renamed");
    fs::create_symlink("../outside/FILE", scratch / "floppy/FILE");
    fs::create_directory_symlink("../outside", scratch / "floppy/DIR");
    const FileTree after{
        {"FILE", bytes("renamed")}, {"DIR", std::nullopt}, {"DIR/FILE", bytes("x")}, {"OK", bytes("ok")}};
    CHECK_THROWS_WITH(scratch.open("floppy").write_back(after), Contains("in the way"));
    CHECK(scratch.get("outside/FILE") == "secret");
    CHECK(scratch.get("floppy/OLD") == "renamed");
    CHECK(scratch.get("floppy/OK") == "ok");
}

TEST_CASE("a file that is read-only or has changed on the host stays as it is") {
    const Scratch scratch;
    scratch.put("sub/a.txt", "before");
    HostFolder folder = scratch.open();
    const bool is_read_only = GENERATE(true, false);
    if (is_read_only) {
        fs::permissions(scratch / "sub/a.txt", fs::perms::owner_read);
    } else {
        scratch.put("sub/a.txt", "edited");
    }
    const auto cause = Contains(is_read_only ? "read-only" : "changed on the host");

    SECTION("when the program writes it") {
        scratch.put("SUB_A.TXT.r2run", "from an earlier run");
        CHECK_THROWS_WITH(folder.write_back({{"SUB", std::nullopt}, {"SUB/A.TXT", bytes("after")}}), cause);
        CHECK(scratch.get("SUB_A.TXT.r2run2") == "after");
    }
    SECTION("when the program removes it") {
        CHECK_THROWS_WITH(folder.write_back({}), cause);
    }
    SECTION("when the program puts a file in its folder's place") {
        CHECK_THROWS_WITH(folder.write_back({{"SUB", bytes("after")}}), cause);
        CHECK(scratch.get("SUB.r2run") == "after");
    }
    CHECK(scratch.get("sub/a.txt") == (is_read_only ? "before" : "edited"));
}

TEST_CASE("any directory entry becomes one harmless name") {
    CHECK(host_name("A       ", "TXT") == "A.TXT");
    CHECK(host_name("../X    ", "   ") == "%2E%2E%2FX");
    CHECK(host_name("        ", ".  ") == "%20.%2E");
}

TEST_CASE("a floppy gives back what was put on it") {
    std::mt19937 random(GENERATE(range(0U, 10U)));
    const FileTree tree = random_tree(random);
    CHECK(qemu::read_floppy(qemu::make_floppy(tree), {}) == tree);
}

TEST_CASE("a floppy takes its capacity and no more") {
    FileTree tree{{"ALL", Bytes(floppy_capacity, std::byte{7})}};
    CHECK(qemu::read_floppy(qemu::make_floppy(tree), {}) == tree);
    tree.emplace("MORE", bytes("x"));
    CHECK_THROWS_WITH(qemu::make_floppy(tree), Contains("do not fit"));

    FileTree many;
    while (many.size() < 225) {
        many.emplace(std::to_string(many.size()), Bytes());
    }
    CHECK_THROWS_WITH(qemu::make_floppy(many), Contains("224 entries"));
}

TEST_CASE("damage on the floppy does not reach the host") {
    const FileTree tree{{"A", Bytes(2000, std::byte{1})}, {"B", bytes("b")}};
    Bytes image = qemu::make_floppy(tree);
    SECTION("a chain that loops") {
        image[table_offset + 3] = std::byte{2};
        CHECK(qemu::read_floppy(image, tree) == tree);
    }
    SECTION("a chain that ends early") {
        image[table_offset + 3] = std::byte{5};
        CHECK(qemu::read_floppy(image, tree) == tree);
    }
    SECTION("two entries with one name") {
        image[root_offset + 32] = std::byte{'A'};
        CHECK(qemu::read_floppy(image, tree) == FileTree{{"A", tree.at("A")}, {"A~2", tree.at("B")}});
    }
    SECTION("a wiped disk") {
        std::ranges::fill(image, std::byte{0});
        CHECK_THROWS_WITH(qemu::read_floppy(image, tree), Contains("no file is copied back"));
    }
}

TEST_CASE("a scrambled floppy is read within bounds") {
    std::mt19937 random(GENERATE(range(0U, 5U)));
    Bytes image = qemu::make_floppy(random_tree(random));
    for (int count = 0; count < 40; ++count) {
        image[(count % 2 == 0 ? table_offset : root_offset) + (random() % 400)] =
            static_cast<std::byte>(random());
    }
    for (const auto& [key, contents] : qemu::read_floppy(image, {})) {
        CHECK(fs::path(key).is_relative());
        CHECK(fs::path(key).lexically_normal() == key);
        CHECK_FALSE(key.starts_with(".."));
    }
}
