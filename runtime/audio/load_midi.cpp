#include "../core/try.hpp"

#include <r2/audio/melody.hpp>
#include <r2/fs.hpp>

namespace r2::audio {

Result<Melody> load_midi(std::string_view path) {
    const auto file = R2_TRY(fs::read_file(path));
    return parse_midi(file);
}

} // namespace r2::audio
