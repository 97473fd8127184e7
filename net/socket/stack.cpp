#include <r2/net/stack.hpp>

#include "link/platform.hpp"
#include "socket/engine.hpp"

namespace r2::net {
namespace {

using detail::Engine;
using detail::SharedEngine;

/// The core carries loopback traffic itself, so this link leads nowhere.
class NoLink final : public Link {
public:
    [[nodiscard]] InterfaceOptions describe() const override { return {.medium = Medium::ip}; }
    [[nodiscard]] std::span<const std::byte> receive(Time /*now*/) override { return {}; }
    [[nodiscard]] Time next_poll(Time /*now*/) const override { return never; }
    void transmit(std::span<const std::byte> /*frame*/) override {}
};

Result<std::unique_ptr<Link>> open_link(LinkType type) {
    switch (type) {
    case LinkType::ethernet: return platform::open_ethernet();
    case LinkType::slip: return platform::open_slip();
    case LinkType::loopback: break;
    }
    return std::make_unique<NoLink>();
}

/// Without a `link`, it opens the one that the options name.
Result<SharedEngine> start_engine(std::unique_ptr<Link> link, const StackOptions& options) {
    if (link == nullptr) {
        auto opened = open_link(options.link);
        if (!opened) {
            return fail(opened.error());
        }
        link = std::move(*opened);
    }
    auto engine = std::make_shared<Engine>(options);
    if (const auto started = engine->start(std::move(link)); !started) {
        return fail(started.error());
    }
    return engine;
}

task<Result<Stack>> once_ready(Result<SharedEngine> engine) {
    if (!engine) {
        co_return fail(engine.error());
    }
    if (const auto ready = co_await (*engine)->ready(); !ready) {
        co_return fail(ready.error());
    }
    co_return Stack(std::move(*engine));
}

task<Result<>> close_engine(SharedEngine engine) {
    co_return co_await engine->close();
}

} // namespace

task<Result<Stack>> Stack::open(StackOptions options) {
    return open(nullptr, options);
}

task<Result<Stack>> Stack::open(std::unique_ptr<Link> link, StackOptions options) {
    auto opening = once_ready(start_engine(std::move(link), options));
    co_return co_await std::move(opening);
}

task<Result<Stack>> Stack::shared() {
    SharedEngine existing = Engine::oldest();
    const bool is_new = existing == nullptr;
    auto opening = is_new ? open() : once_ready(std::move(existing));
    auto stack = co_await std::move(opening);
    if (stack && is_new) {
        stack->engine_->keep_open();
    }
    co_return stack;
}

task<Result<>> Stack::close() const {
    return close_engine(engine_);
}

Settings Stack::settings() const noexcept {
    const Engine::Running* const running = engine_->running();
    return running != nullptr ? running->addressing.settings() : Settings{};
}

MacAddress Stack::mac() const noexcept {
    return engine_->link_traits().mac;
}

bool Stack::is_driver() const noexcept {
    return !engine_->link_traits().guest;
}

} // namespace r2::net
