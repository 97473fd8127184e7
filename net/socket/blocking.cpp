#include <r2/net/stack.hpp>
#include <r2/task/scheduler.hpp>

namespace r2::net {

Result<Stack> open(const StackOptions& options) {
    return run(Stack::open(options));
}

Result<TcpStream> connect(std::string_view host, std::uint16_t port, const TcpOptions& options) {
    return run(TcpStream::connect(host, port, options));
}

Result<Ipv4Address> resolve(std::string_view host) {
    const auto stack = run(Stack::shared());
    return stack ? run(stack->resolve(host)) : fail(stack.error());
}

Result<PingReply> ping(std::string_view host, const PingOptions& options) {
    const auto stack = run(Stack::shared());
    return stack ? run(stack->ping(host, options)) : fail(stack.error());
}

} // namespace r2::net
