#include <r2/net/stack.hpp>

#include <r2/task/select.hpp>
#include <r2/task/time.hpp>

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

/// Starts an engine as `start_engine` does, or with `share` takes one that is open, and waits for its
/// address.
task<Result<Stack>> open_stack(std::unique_ptr<Link> link, StackOptions options, bool share) {
    SharedEngine engine = share ? Engine::oldest() : nullptr;
    const bool is_new = engine == nullptr;
    if (is_new) {
        auto started = start_engine(std::move(link), options);
        if (!started) {
            co_return fail(started.error());
        }
        engine = std::move(*started);
    }
    const auto deadline = deadline_after(options.timeout);
    while (engine->awaits_address()) {
        if (r2::now() >= deadline) {
            co_return fail(Error::no_address);
        }
        co_await select(engine->changed().wait(), sleep_until(deadline));
    }
    if (share && is_new) {
        engine->keep_open();
    }
    co_return Stack(std::move(engine));
}

task<Result<>> close_stack(SharedEngine engine) {
    engine->begin_closing();
    while (!engine->closed()) {
        co_await engine->changed().wait();
    }
    co_return *engine->closed();
}

} // namespace

task<Result<Stack>> Stack::open(StackOptions options) {
    return open_stack(nullptr, options, false);
}

task<Result<Stack>> Stack::open_on(std::unique_ptr<Link> link, StackOptions options) {
    return open_stack(std::move(link), options, false);
}

task<Result<Stack>> Stack::shared() {
    return open_stack(nullptr, {}, true);
}

task<Result<>> Stack::close() const {
    return close_stack(engine_);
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
