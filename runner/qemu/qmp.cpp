#include "qemu/qmp.hpp"

#include <sys/socket.h>

#include <array>
#include <cstring>

#include "text.hpp"

namespace r2run::qemu {

using nlohmann::json;

Qmp::Qmp(std::vector<std::string> command) {
    {
        // Our copy of the far end must close, or QEMU's death would go unnoticed.
        auto [ours, theirs] = socket_pair(SOCK_STREAM);
        socket_ = std::move(ours);
        command.insert(command.end(), {"-chardev", fmt::format("socket,id=qmp,fd={}", share(theirs)), "-mon",
                                       "chardev=qmp,mode=control"});
        qemu_ = std::make_unique<Process>(std::move(command), "qemu-system-x86");
    }
    execute("qmp_capabilities");
}

void Qmp::explain_disconnection() {
    if (const auto qemu = std::move(qemu_)) {
        qemu->wait();
    }
    throw Process::Ended("QEMU was closed");
}

json Qmp::execute(std::string_view command, json arguments, const Fd* attached) {
    constexpr std::chrono::seconds patience{30};
    send(json{{"execute", command}, {"arguments", std::move(arguments)}}.dump(), attached);
    const auto deadline = Clock::now() + patience;
    while (auto message = receive(deadline)) {
        if (message->contains("return")) {
            return message->at("return");
        }
        if (message->contains("error")) {
            refuse("QEMU refused {}: {}", command, message->at("error").value("desc", ""));
        }
        if (message->contains("event")) {
            events_.push_back(std::move(*message));
        }
    }
    refuse("QEMU does not answer");
}

std::optional<json> Qmp::next_event(Clock::time_point deadline) {
    if (events_.empty()) {
        return receive(deadline);
    }
    json event = std::move(events_.front());
    events_.pop_front();
    return event;
}

void Qmp::send(std::string request, const Fd* attached) {
    iovec text{.iov_base = request.data(), .iov_len = request.size()};
    alignas(cmsghdr) std::array<std::byte, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{};
    message.msg_iov = &text;
    message.msg_iovlen = 1;
    if (attached != nullptr) {
        message.msg_control = control.data();
        message.msg_controllen = control.size();
        cmsghdr* header = CMSG_FIRSTHDR(&message);
        header->cmsg_len = CMSG_LEN(sizeof(int));
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        const int fd = attached->get();
        std::memcpy(CMSG_DATA(header), &fd, sizeof fd);
    }
    if (::sendmsg(socket_.get(), &message, MSG_NOSIGNAL) < 0) {
        explain_disconnection();
    }
}

std::optional<json> Qmp::receive(Clock::time_point deadline) {
    while (!unparsed_.contains('\n')) {
        pollfd readable{.fd = socket_.get(), .events = POLLIN, .revents = 0};
        poll_until({&readable, 1}, deadline);
        if (readable.revents == 0) {
            return std::nullopt;
        }
        std::array<char, 4096> block{};
        const ssize_t size = ::recv(socket_.get(), block.data(), block.size(), 0);
        if (size <= 0) {
            explain_disconnection();
        }
        unparsed_.append(block.data(), static_cast<std::size_t>(size));
    }
    const std::size_t length = unparsed_.find('\n') + 1;
    json message = json::parse(unparsed_.substr(0, length));
    unparsed_.erase(0, length);
    return message;
}

} // namespace r2run::qemu
