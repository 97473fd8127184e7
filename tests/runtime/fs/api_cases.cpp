// Each tag runs alone, on the disks that test_fs.py makes for it and inspects afterwards.

#include <algorithm>
#include <map>
#include <random>

#include <r2/memory.hpp>

#include "support.hpp"

TEST_CASE("a file reads back with its exact length", "[read]") {
    for (const std::size_t size : {0U, 5U, 512U, 513U, 70'000U}) {
        const std::string name = "S" + std::to_string(size) + ".BIN";
        CAPTURE(name);
        CHECK(fs::status(name).value().size == size);
        CHECK((text_of(name) == pattern(size)));
    }
    CHECK(fs::read_file("S5.BIN").value().size() == 5);
}

TEST_CASE("a read changes nothing past the file's end", "[read]") {
    for (const std::size_t room : {6U, 600U}) {
        std::string buffer(1024, '#');
        CHECK(fs::File::open("S5.BIN").value().read(bytes_of(buffer).first(room)) == 5);
        CHECK(buffer == pattern(5) + std::string(1019, '#'));
    }
}

TEST_CASE("reads of any size at any place agree with the file", "[read]") {
    const std::string whole = pattern(70'000);
    auto file = fs::File::open("S70000.BIN").value();
    std::mt19937 random(1);
    int wrong = 0;
    for (int round = 0; round < 300; ++round) {
        if (random() % 4 == 0) {
            file.seek(random() % 71'000);
        }
        const std::size_t start = std::min<std::size_t>(file.position(), whole.size());
        std::string piece(random() % (2U << (random() % 16)), '\0');
        const std::string expected = whole.substr(start, piece.size());
        piece.resize(file.read(bytes_of(piece)).value());
        wrong += piece != expected ? 1 : 0;
    }
    CHECK(wrong == 0);

    std::string ten(10, '\0');
    file.seek(69'995);
    CHECK(outcome(file.read_exact(bytes_of(ten))) == fs::Error::unexpected_end);
    CHECK(file.position() == 69'995);
    CHECK(file.read_at(UINT64_MAX - 3, bytes_of(ten)) == 0);
}

TEST_CASE("a file reads into the kernel's heap", "[read]") {
    auto block = r2::memory::KernelBlock::allocate(80'000).value();
    REQUIRE(fs::File::open("S70000.BIN").value().read(block.bytes()) == 70'000);
    std::string expected = pattern(70'000);
    CHECK(std::ranges::equal(block.bytes().first(70'000), bytes_of(expected)));
    CHECK(r2::memory::heap_is_intact());
}

TEST_CASE("every spelling of a path finds the same file", "[read]") {
    for (const char* path : {"SUB/DEEP/NOTE.TXT", "sub/deep/note.txt", "/MNT/FAT/Sub//./deep/note.txt",
                             "../fat/sub/deep/../deep/note.txt", "/../mnt/fat/SUB/DEEP/NOTE.TXT"}) {
        CHECK(fs::absolute(path) == "/mnt/fat/SUB/DEEP/NOTE.TXT");
        CHECK(text_of(path) == "deep");
    }
    CHECK(text_of("LONGNAME/LONGNAME/LONGNAME/LONGNAME/FAR.TXT") == "far");
    CHECK(text_of("DIR.EXT/IN.TXT") == "in");
    CHECK_THAT(names_in("."), Catch::Contains("DIR.EXT/ "));
    CHECK(fs::exists("DIR") == false);
    CHECK(names_in("SUB") == "DEEP/ ");
}

TEST_CASE("each failure has its cause", "[read]") {
    CHECK(outcome(fs::File::open("NONE.TXT")) == std::errc::no_such_file_or_directory);
    CHECK(outcome(fs::File::open("NONE/A.TXT", fs::mode::overwrite)) == std::errc::no_such_file_or_directory);
    CHECK(outcome(fs::File::open("/S5.BIN")) == std::errc::no_such_file_or_directory);
    CHECK(outcome(fs::File::open("")) == std::errc::no_such_file_or_directory);
    CHECK(outcome(fs::File::open("SUB")) == std::errc::is_a_directory);
    CHECK(outcome(fs::File::open("S5.BIN/A")) == std::errc::not_a_directory);
    CHECK(outcome(fs::list("S5.BIN")) == std::errc::not_a_directory);
    CHECK(outcome(fs::write_file("/A.TXT", sector('a'))) == std::errc::read_only_file_system);
    CHECK(outcome(fs::File::open("S5.BIN").value().write("x")) == std::errc::bad_file_descriptor);
    CHECK(outcome(fs::File().size()) == std::errc::bad_file_descriptor);
    CHECK(outcome(fs::remove("/mnt/fat")) == std::errc::device_or_resource_busy);
    CHECK(fs::exists("S5.BIN/A") == false);
}

TEST_CASE("the CD can be read but not changed", "[read]") {
    CHECK(text_of("/mnt/iso/DOCS/Guide.txt") == "guide");
    CHECK(text_of("/mnt/iso/docs/readme") == "bare");
    CHECK(names_in("/mnt/iso/docs") == "guide.txt readme ");
    CHECK(fs::status("/mnt/iso/docs").value().is_read_only);
    CHECK(outcome(fs::remove("/mnt/iso/docs/guide.txt")) == std::errc::read_only_file_system);
    CHECK(outcome(fs::write_file("/mnt/iso/A.TXT", sector('a'))) == std::errc::read_only_file_system);
    CHECK(outcome(fs::create_directory("/mnt/iso/NEW")) == std::errc::read_only_file_system);
}

TEST_CASE("the mounts form a tree, and the floppy is sound", "[read]") {
    CHECK(names_in("/") == "mnt/ ");
    CHECK_THAT(names_in("/mnt"), Catch::StartsWith("fat/ iso/ "));
    const auto mounts = fs::mounts().value();
    const auto floppy = std::ranges::find(mounts, fs::MountKind::floppy, &fs::Mount::kind);
    REQUIRE(floppy != mounts.end());
    CHECK((floppy->path == "/mnt/fat" && !floppy->is_read_only));

    const fs::CheckReport report = fs::check_floppy().value();
    CHECK(report.errors + report.cross_linked_clusters == 0);
    CHECK(report.orphan_clusters.has_value() == !on_level_1());
    if (r2::abi::level() == 3) {
        CHECK(fs::space(".").value().total == 2847 * 512);
    } else {
        CHECK(outcome(fs::space(".")) == std::errc::function_not_supported);
    }
}

TEST_CASE("512 bytes can be stored on every level", "[sector]") {
    CHECK(outcome(fs::write_file("NEW.BIN", pattern(512))) == success);
    CHECK(outcome(fs::write_file("SUB/NEW.BIN", sector('s'))) == success);
    CHECK(outcome(fs::write_file("EMPTY.BIN", sector('e'))) == success);
    CHECK(outcome(fs::append_file("PART.BIN", std::string(412, 'p'))) == success);

    auto file = fs::File::open("LONG.BIN", fs::mode::update).value();
    CHECK(outcome(file.resize(512)) == success);
    CHECK(outcome(file.write("edit")) == success);
    CHECK(text_of("LONG.BIN") == "edit" + pattern(512).substr(4));
    CHECK(outcome(file.close()) == success);
}

TEST_CASE("a replacement counts only once it is committed", "[sector]") {
    {
        auto dropped = fs::Replacement::begin("KEEP.TXT").value();
        CHECK(outcome(dropped.write(sector('x'))) == success);
    }
    auto replacement = fs::Replacement::begin("SUB/OLD.TXT").value();
    CHECK(outcome(replacement.write(std::string(256, 'r'))) == success);
    CHECK(outcome(replacement.write(std::string(256, 'r'))) == success);
    auto reader = fs::File::open("SUB/OLD.TXT").value();
    CHECK(reader.size() == 3);
    CHECK(outcome(replacement.commit()) == success);
    CHECK(outcome(reader.size()) == fs::Error::removed_while_open);
    CHECK(outcome(replacement.commit()) == std::errc::bad_file_descriptor);
}

TEST_CASE("level 1 refuses every other length, and leaves the old file", "[level1]") {
    for (const std::size_t size : {0U, 1U, 511U, 513U, 100'000U}) {
        CHECK(outcome(fs::write_file("KEEP.TXT", pattern(size))) == fs::Error::only_512_bytes);
        CHECK(outcome(fs::write_file("NEW.TXT", pattern(size))) == fs::Error::only_512_bytes);
    }
    CHECK(outcome(fs::append_file("KEEP.TXT", "more")) == fs::Error::only_512_bytes);
    CHECK(outcome(fs::copy_file("KEEP.TXT", "COPY.TXT")) == fs::Error::only_512_bytes);
    CHECK(outcome(fs::rename("KEEP.TXT", "SUB/KEEP.TXT")) == fs::Error::only_512_bytes);

    auto file = fs::File::open("KEEP.TXT", fs::mode::overwrite).value();
    CHECK(outcome(file.write(sector('a'))) == success);
    CHECK(outcome(file.write("b")) == fs::Error::only_512_bytes);
    CHECK(outcome(file.close()) == fs::Error::only_512_bytes);
    CHECK(text_of("KEEP.TXT") == "keep");

    CHECK(outcome(fs::remove("SUB")) == fs::Error::cannot_prove_empty);
}

TEST_CASE("two handles on a file see each other, and follow it through a rename", "[ranged]") {
    auto first = fs::File::open("LOG.TXT", fs::mode::append).value();
    auto second = fs::File::open("LOG.TXT", fs::mode::append).value();
    auto reader = fs::File::open("LOG.TXT").value();
    std::string seen(10, '\0');
    CHECK(outcome(first.write("1")) == success);
    CHECK(reader.read(bytes_of(seen)) == 1);
    CHECK(outcome(second.write("2")) == success);
    CHECK(outcome(fs::rename("LOG.TXT", "MOVED.TXT")) == success);
    CHECK(outcome(first.write("3")) == success);
    CHECK(reader.read(bytes_of(seen)) == 2);

    // As another program would.
    REQUIRE(r2::abi::write_file_at("/mnt/fat/MOVED.TXT", std::as_bytes(std::span("4", 1)), 3) == 1);
    CHECK(outcome(second.write("5")) == success);
    CHECK(text_of("MOVED.TXT") == "12345");

    CHECK(outcome(fs::remove("MOVED.TXT")) == success);
    CHECK(outcome(first.write("6")) == fs::Error::removed_while_open);
    CHECK(fs::exists("MOVED.TXT") == false);
}

TEST_CASE("a full disk is an error, and a replacement then leaves the old file", "[ranged]") {
    REQUIRE(outcome(fs::write_file("KEEP.TXT", "keep")) == success);
    const std::string megabyte(1 << 20, 'm');
    REQUIRE(outcome(fs::write_file("BIG.BIN", megabyte)) == success);
    CHECK(outcome(fs::write_file("KEEP.TXT", megabyte)) == std::errc::no_space_on_device);
    CHECK(text_of("KEEP.TXT") == "keep");
    CHECK(outcome(fs::append_file("BIG.BIN", megabyte)) == std::errc::no_space_on_device);
    CHECK(outcome(fs::create_directory("NEW")) == std::errc::no_space_on_device);
    CHECK(outcome(fs::remove("BIG.BIN")) == success);

    auto file = fs::File::open("KEEP.TXT", fs::mode::update).value();
    CHECK(outcome(file.resize(std::uint64_t{1} << 32)) == std::errc::file_too_large);
    CHECK(outcome(file.resize(UINT64_MAX)) == std::errc::file_too_large);
}

TEST_CASE("random changes agree with a model, and a refused one changes nothing", "[model]") {
    const std::array<std::string, 6> names{"A.TXT", "A.DAT", "A", "B.TXT", "SUB/A.TXT", "SUB/A.DAT"};
    std::map<std::string, std::string> model;
    std::mt19937 random(1);
    REQUIRE(outcome(fs::create_directory("SUB")) == success);
    int accepted = 0;

    for (int step = 0; step < 400; ++step) {
        const std::string& name = names[random() % names.size()];
        const std::string& other = names[random() % names.size()];
        const std::string data(random() % 4 != 0 ? 512 : 1 + random() % 2000,
                               static_cast<char>('a' + step % 26));
        const auto choice = random() % 6;
        auto next = model;
        r2::Result<> result;
        if (choice == 0) {
            result = fs::write_file(name, next[name] = data);
        } else if (choice == 1) {
            next[name] += data;
            result = fs::append_file(name, data);
        } else if (choice == 2) {
            next[other] = next[name];
            result = fs::copy_file(name, other);
        } else if (choice == 3) {
            next[name];
            next[other] = next.extract(name).mapped();
            result = fs::rename(name, other);
        } else if (choice == 4) {
            next.erase(name);
            result = fs::remove(name);
        } else if (auto file = fs::File::open(name, fs::mode::update); !file) {
            result = r2::fail(file.error());
        } else {
            next[name].resize(data.size());
            result = file->resize(data.size());
            result = result ? file->close() : result;
        }

        CAPTURE(step, choice, name, other);
        if (choice >= 2 && !model.contains(name)) {
            REQUIRE(outcome(result) == std::errc::no_such_file_or_directory);
        } else if (!result) {
            REQUIRE((on_level_1() && result.error() == fs::Error::only_512_bytes));
        } else {
            model = next;
            ++accepted;
        }
        for (const std::string& each : names) {
            REQUIRE(text_of(each) == (model.contains(each) ? model[each] : "<No such file or directory>"));
        }
        REQUIRE_FALSE((names_in(".") + names_in("SUB")).contains('$'));
    }
    CHECK(accepted > 150);
}
