// Snake. Arrow keys or WASD steer, and Escape quits. The best score is kept in SNAKE.SAV.

#include "game.hpp"

#include <r2/audio.hpp>
#include <r2/fs.hpp>
#include <r2/input.hpp>
#include <r2/print.hpp>
#include <r2/random.hpp>
#include <r2/task.hpp>
#include <r2/video.hpp>

#include <array>
#include <cstring>

using namespace std::chrono_literals;
using namespace r2::video;
using r2::input::Key;
using snake::Game;

namespace {

constexpr std::string_view save_path = "SNAKE.SAV";

/// Exactly one sector, the only size that every kernel can store.
struct Record {
    std::array<char, 8> signature{"r2snake"};
    std::uint32_t best = 0;
    std::array<char, 500> unused{};
};
static_assert(sizeof(Record) == 512);

/// A file that is not ours is an error, so that it is never overwritten.
r2::Result<Record> load() {
    Record record;
    const auto bytes = r2::fs::read_file(save_path);
    if (!bytes) {
        return bytes.error() == std::errc::no_such_file_or_directory ? r2::Result<Record>(record)
                                                                     : r2::fail(bytes.error());
    }
    if (bytes->size() == sizeof record) {
        std::memcpy(&record, bytes->data(), sizeof record);
    }
    if (bytes->size() != sizeof record || record.signature != Record().signature) {
        return r2::fail(std::errc::bad_message);
    }
    return record;
}

/// Thrown, so that the display is gone and text mode is back before the message is printed.
struct Failure {
    std::string_view what;
    std::error_code why;
};

template <typename T>
T require(r2::Result<T> result, std::string_view what) {
    if (!result) {
        throw Failure{what, result.error()};
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

void draw(IndexedCanvas& canvas, const Font& font, const Game& game, std::uint32_t best) {
    constexpr int cell = 10;
    constexpr Rect field{10, 24, Game::field.width * cell, Game::field.height * cell};
    const auto area_of = [&](Point at) {
        return Rect{field.x + at.x * cell, field.y + at.y * cell, cell - 1, cell - 1};
    };

    canvas.clear(color::black);
    canvas.draw_text(font, {field.x, 4}, fmt::format("Score {}   Best {}", game.score(), best), color::white);
    canvas.draw_rect({field.x - 2, field.y - 2, field.width + 3, field.height + 3}, color::light_blue);
    for (const Point part : game.body()) {
        canvas.fill_rect(area_of(part), part == game.body().front() ? color::light_green : color::green);
    }
    const Rect food = area_of(game.food());
    canvas.fill_circle({food.x + 4, food.y + 4}, 4, color::light_red);
}

/// Ends when the player quits.
r2::task<> steer(r2::input::Keyboard& keyboard, Game& game) {
    while (const auto event = co_await keyboard.next()) {
        switch (event->pressed ? event->key : Key{}) {
        case Key::up:
        case Key::w: game.turn({0, -1}); break;
        case Key::down:
        case Key::s: game.turn({0, 1}); break;
        case Key::left:
        case Key::a: game.turn({-1, 0}); break;
        case Key::right:
        case Key::d: game.turn({1, 0}); break;
        case Key::escape: co_return;
        default: break;
        }
    }
}

r2::task<std::uint32_t> play(std::uint32_t best) {
    const r2::audio::Melody game_over{{392, 120ms}, {330, 120ms}, {262, 300ms}};
    const Font font = require(Font::kernel(), "font");
    auto keyboard = require(r2::input::Keyboard::open(), "keyboard");
    auto speaker = require(r2::audio::Speaker::open(), "speaker");
    auto display = require(Display::open(), "display");

    Game game(r2::random_seed());
    IndexedCanvas canvas(vga_size);
    FramePacer pacer(8);
    const auto player = r2::spawn(steer(keyboard, game));
    for (auto outcome = Game::Outcome::moved; outcome != Game::Outcome::over && !player.done();) {
        outcome = game.step();
        if (outcome == Game::Outcome::ate) {
            speaker.beep(880, 60ms);
        }
        draw(canvas, font, game, best);
        require(display.present(canvas), "display");
        co_await pacer.next();
    }
    speaker.play(game_over);
    co_await speaker.finished();
    co_return game.score();
}

} // namespace

int main() {
    try {
        Record record = require(load(), save_path);
        const std::uint32_t score = r2::run(play(record.best));
        r2::println("You scored {}. The best so far was {}.", score, record.best);
        if (score > record.best) {
            record.best = score;
            require(r2::fs::write_file(save_path, std::as_bytes(std::span(&record, 1))), save_path);
        }
    } catch (const Failure& failure) {
        r2::println("snake: {}: {}", failure.what, failure.why);
        return 1;
    }
}
