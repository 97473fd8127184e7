#pragma once

#include <list>
#include <memory>
#include <optional>

#include <r2/net/stack.hpp>
#include <r2/task/scheduler.hpp>
#include <r2/task/wait_list.hpp>

#include "dns/cache.hpp"
#include "socket/addressing.hpp"
#include "socket/port_claims.hpp"

namespace r2::net::detail {

class Attachment;
class Engine;
using SharedEngine = std::shared_ptr<Engine>;

/// The scheduler's time, as the core counts it.
[[nodiscard]] inline Time current_time() noexcept {
    return r2::now().time_since_epoch();
}

/// What is behind a `Stack`: it carries frames between a link and the core whenever the scheduler polls it.
class Engine final : public Poller, public FrameSink, public std::enable_shared_from_this<Engine> {
public:
    /// The parts that exist from `start` until the stack has closed.
    struct Running {
        Running(std::unique_ptr<Link> link_to_own, Interface opened, const StackOptions& options) noexcept;

        std::unique_ptr<Link> link;
        Interface interface;
        Addressing addressing;
        PortClaims ports;
        dns::Cache names;
    };

    explicit Engine(const StackOptions& options) noexcept : options_(options) {}
    Engine(const Engine&) = delete;
    Engine(Engine&&) = delete;
    Engine& operator=(const Engine&) = delete;
    Engine& operator=(Engine&&) = delete;
    ~Engine() override { close_now(); }

    [[nodiscard]] Result<> start(std::unique_ptr<Link> link);

    [[nodiscard]] static const SharedEngine& of(const net::Stack& stack) noexcept { return stack.engine_; }

    /// The engine that has been open longest, or null.
    [[nodiscard]] static SharedEngine oldest();

    [[nodiscard]] bool awaits_address() noexcept;

    /// Stays open without a handle, until `begin_closing` or exit.
    void keep_open() { self_ = shared_from_this(); }

    /// The caller must hold the engine, or be destroying it.
    void begin_closing();

    /// Once closing has ended: whether all that was written has been acknowledged.
    [[nodiscard]] const std::optional<Result<>>& closed() const noexcept { return closed_; }

    /// Notified when the settings have changed, and when closing has ended.
    [[nodiscard]] WaitList& changed() noexcept { return changed_; }

    /// Null once closing has begun.
    [[nodiscard]] Running* running() noexcept { return running_ && !closing_ ? &*running_ : nullptr; }

    [[nodiscard]] const InterfaceOptions& link_traits() const noexcept { return link_traits_; }

    Clock::time_point poll(Clock::time_point now) override;
    void transmit(std::span<const std::byte> frame) override;

private:
    friend Attachment;

    struct Closing {
        Time give_up;   ///< Each frame that arrives puts it off,
        Time at_latest; ///< but not beyond this.
    };

    static void close_all();

    [[nodiscard]] bool receive_frames(Running& running, Time now);
    [[nodiscard]] Time release_ports(Running& running, Time now);
    [[nodiscard]] bool is_drained(const Running& running) const;
    void finish_closing(Running& running);
    void close_now();

    static inline constinit Engine* first_ = nullptr;
    Engine* next_ = nullptr;

    StackOptions options_;
    InterfaceOptions link_traits_;
    Link* link_ = nullptr;
    std::optional<Running> running_;
    std::optional<Closing> closing_;
    std::optional<Result<>> closed_;
    Time next_port_check_{};
    std::list<Attachment*> attachments_;
    WaitList changed_;
    SharedEngine self_;
};

} // namespace r2::net::detail
