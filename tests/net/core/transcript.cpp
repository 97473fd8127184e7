#include "transcript.hpp"

#include <map>
#include <sstream>

#include <catch2/catch.hpp>

#include "host.hpp"
#include "wire/icmp.hpp"

namespace r2::net::test {
namespace {

using wire::Seq;
using wire::SeqRange;
using wire::TcpSegment;

constexpr Endpoint local{{10, 0, 0, 1}, 5000};
constexpr Endpoint remote{{10, 0, 0, 2}, 80};

constexpr std::array<std::pair<char, std::uint8_t>, 5> flag_letters{{{'S', TcpSegment::syn},
                                                                     {'F', TcpSegment::fin},
                                                                     {'R', TcpSegment::rst},
                                                                     {'P', TcpSegment::psh},
                                                                     {'.', TcpSegment::ack}}};

constexpr std::array state_names{"closed",     "syn_sent", "syn_received", "established", "close_wait",
                                 "fin_wait_1", "closing",  "last_ack",     "fin_wait_2",  "time_wait"};

std::string name_of(std::error_code code) {
    static const std::map<std::error_code, std::string> names{
        {Error::would_block, "would_block"},     {Error::connection_refused, "refused"},
        {Error::connection_reset, "reset"},      {Error::connection_aborted, "aborted"},
        {Error::timed_out, "timed_out"},         {Error::closed_for_writing, "closed"},
        {Error::host_unreachable, "unreachable"}};
    return names.contains(code) ? names.at(code) : code.message();
}

template <typename T>
std::string outcome(const Result<T>& result) {
    return result ? "ok" : name_of(result.error());
}

/// A segment in the words of a transcript: "flags", "seq", "ack", "win", "sack" and so on.
using Fields = std::map<std::string, std::string>;

Fields read_fields(std::istream& words) {
    Fields fields;
    words >> fields["flags"] >> fields["seq"];
    for (std::string key; words >> key;) {
        words >> fields[key];
    }
    return fields;
}

std::string text_of(const Fields& fields) {
    std::string text;
    for (const auto& [key, value] : fields) {
        text += key + ' ' + value + ' ';
    }
    return text;
}

SeqRange read_range(const std::string& text, Seq base) {
    const std::size_t colon = text.find(':');
    const Seq begin = base + std::stoul(text);
    return {begin, colon == std::string::npos ? begin : base + std::stoul(text.substr(colon + 1))};
}

std::string text_of(SeqRange range, Seq base) {
    const auto relative = [&](Seq number) {
        return std::to_string(static_cast<std::int32_t>(number - base));
    };
    return relative(range.begin) + (range.end != range.begin ? ':' + relative(range.end) : "");
}

InterfaceOptions options_for(const Setup& setup) {
    InterfaceOptions options = machine(1, Medium::ip);
    options.mtu = setup.mtu;
    options.max_window_segments = setup.max_window_segments;
    return options;
}

class Player {
public:
    Player(const Setup& setup, Time start, Seq peer_initial)
        : setup_(setup), host_(options_for(setup)), start_(start), now_(start), theirs_(peer_initial) {
        poll();
    }

    /// Returns the socket's first initial sequence number.
    Seq play(const std::string& transcript) {
        std::istringstream lines{transcript};
        for (std::string line; std::getline(lines, line);) {
            std::istringstream words{line.substr(0, line.find('#'))};
            long milliseconds = 0;
            std::string verb;
            if (words >> milliseconds >> verb) {
                INFO("at the line: " << line);
                advance_to(start_ + Time{milliseconds});
                perform(verb, words);
            } else {
                REQUIRE(line.find_first_not_of(' ') == line.find('#'));
            }
        }
        INFO("at the end");
        poll();
        require_silence();
        return first_initial_.value_or(Seq{});
    }

private:
    void poll() { host_.interface->poll(now_); }

    void require_silence() {
        if (!host_.sent.empty()) {
            FAIL("unexpected at " << (now_ - start_).count() << ": " << text_of(take_segment()));
        }
    }

    void advance_to(Time time) {
        REQUIRE(time >= now_);
        while (now_ != time) {
            poll();
            require_silence();
            REQUIRE(host_.interface->next_deadline() > now_);
            now_ = std::min(time, host_.interface->next_deadline());
        }
    }

    void perform(const std::string& verb, std::istream& words) {
        if (verb == "<") {
            inject(read_fields(words));
        } else if (verb == ">") {
            expect(read_fields(words));
        } else if (verb == "icmp") {
            inject_icmp(words);
        } else {
            std::size_t count = 0;
            if (verb == "read" || verb == "write") {
                words >> count;
            }
            std::string expected = "ok";
            words >> expected;
            REQUIRE(call(verb, count) == expected);
        }
    }

    std::string call(const std::string& verb, std::size_t count) {
        Interface& interface = *host_.interface;
        if (verb == "connect" || verb == "accept") {
            auto socket = verb == "accept" ? acceptor_.value().accept()
                                           : TcpSocket::connect(interface, remote, setup_.tcp, local.port);
            if (socket) {
                socket_ = std::move(*socket);
                written_ = read_ = 0;
            }
            return outcome(socket);
        }
        if (verb == "read" || verb == "write") {
            return verb == "read" ? read(count) : write(count);
        }
        if (verb == "connected" || verb == "flushed") {
            return outcome(verb == "flushed" ? socket_.value().flushed() : socket_.value().connected());
        }
        if (verb == "state") {
            return state_names.at(static_cast<std::size_t>(socket_.value().state()));
        }
        if (verb == "draining") {
            return interface.is_draining() ? "yes" : "no";
        }
        if (verb == "listen") {
            acceptor_ = TcpAcceptor::listen(interface, local.port, setup_.tcp).value();
        } else if (verb == "shutdown") {
            socket_.value().shutdown();
        } else if (verb == "abort") {
            socket_.value().abort();
        } else if (verb == "close") {
            socket_.reset();
        } else if (verb == "poll" || verb == "idle") {
            poll();
            require_silence();
            return verb == "poll" || interface.next_deadline() == never ? "ok" : "a timer is running";
        } else {
            return "unknown call";
        }
        return "ok";
    }

    std::string read(std::size_t size) {
        Buffer buffer(size);
        const Result<std::size_t> count = socket_.value().read(buffer);
        if (!count) {
            return outcome(count);
        }
        buffer.resize(*count);
        REQUIRE(same_bytes(buffer, stream_bytes(read_, *count)));
        read_ += *count;
        return *count == size ? "ok" : (*count == 0 ? "end" : std::to_string(*count));
    }

    std::string write(std::size_t size) {
        const Result<std::size_t> count = socket_.value().write(stream_bytes(written_, size));
        written_ += count.value_or(0);
        return count && *count != size ? std::to_string(*count) : outcome(count);
    }

    void inject(Fields fields) {
        const SeqRange range = read_range(fields["seq"], theirs_);
        const auto number = [&](const char* key) {
            return static_cast<std::uint16_t>(std::stoul(fields[key]));
        };
        wire::TcpHeaderOptions options;
        options.mss = fields.contains("mss") ? number("mss") : 0;
        options.sack_permitted = fields["sackok"] == "yes";
        if (fields.contains("wscale")) {
            options.window_scale = number("wscale");
        }
        std::istringstream blocks{fields["sack"]};
        for (std::string block; std::getline(blocks, block, ',');) {
            options.sack_blocks.at(options.sack_count++) = read_range(block, ours_);
        }
        if (fields.contains("win")) {
            window_ = number("win");
        }
        std::array<std::byte, wire::TcpHeaderOptions::max_size> storage{};
        TcpSegment segment{.source_port = remote.port,
                           .destination_port = local.port,
                           .sequence = range.begin,
                           .acknowledgement =
                               fields.contains("ack") ? read_range(fields["ack"], ours_).begin : Seq{},
                           .window = window_,
                           .options = options.emit(storage),
                           .payload = stream_bytes(range.begin - (theirs_ + 1), range.end - range.begin)};
        for (const auto& [letter, flag] : flag_letters) {
            segment.flags |= fields["flags"].contains(letter) ? flag : 0;
        }
        Buffer packet = tcp_packet(remote.address, local.address, segment);
        if (fields.contains("corrupt")) {
            packet.at(number("corrupt")) ^= std::byte{0x10};
        }
        host_.interface->receive(packet, now_);
    }

    /// "icmp CODE SEQUENCE [MTU]": a router reports that segment as undeliverable.
    void inject_icmp(std::istream& words) {
        unsigned code = 0;
        std::string sequence;
        std::uint16_t mtu = 0;
        words >> code >> sequence >> mtu;
        const Buffer quote = tcp_packet(local.address, remote.address,
                                        {local.port, remote.port, read_range(sequence, ours_).begin});
        const wire::IcmpMessage message{wire::IcmpMessage::Type::unreachable, static_cast<std::uint8_t>(code),
                                        0, mtu, std::span{quote}.first(28)};
        const wire::Ipv4Header header{{10, 0, 0, 254}, local.address, wire::Protocol::icmp};
        host_.interface->receive(ip_packet(header, message.header(), message.payload), now_);
    }

    void expect(const Fields& expected) {
        if (host_.sent.empty()) {
            poll();
        }
        if (host_.sent.empty()) {
            FAIL("nothing left; the next deadline is "
                 << (host_.interface->next_deadline() - start_).count());
        }
        Fields actual = take_segment();
        INFO("sent: " << text_of(actual));
        for (const auto& [key, value] : expected) {
            REQUIRE(actual[key] == value);
        }
    }

    Fields take_segment() {
        const Buffer frame = host_.take();
        REQUIRE(frame.size() <= setup_.mtu);
        const wire::Ipv4Packet packet = wire::Ipv4Packet::parse(frame).value();
        const TcpSegment segment = TcpSegment::parse(packet.payload).value();
        REQUIRE(segment.is_intact(packet, wire::sum(segment.payload)));
        Fields fields;
        if (segment.has(TcpSegment::syn)) {
            fields["after"] = std::to_string(segment.sequence - ours_);
            ours_ = segment.sequence;
            first_initial_ = first_initial_.value_or(ours_);
        }
        REQUIRE(same_bytes(segment.payload,
                           stream_bytes(segment.sequence - (ours_ + 1), segment.payload.size())));

        for (const auto& [letter, flag] : flag_letters) {
            fields["flags"] += segment.has(flag) ? std::string{letter} : "";
        }
        fields["seq"] = text_of({segment.sequence, segment.sequence + segment.payload.size()}, ours_);
        fields["ack"] = text_of({segment.acknowledgement, segment.acknowledgement}, theirs_);
        fields["win"] = std::to_string(segment.window);
        const auto options = wire::TcpHeaderOptions::parse(segment.options);
        fields["mss"] = std::to_string(options.mss);
        fields["wscale"] = options.window_scale ? std::to_string(*options.window_scale) : "none";
        fields["sackok"] = options.sack_permitted ? "yes" : "no";
        std::string blocks;
        for (const SeqRange block : options.sacks()) {
            blocks += ',' + text_of(block, theirs_);
        }
        fields["sack"] = blocks.empty() ? "none" : blocks.substr(1);
        return fields;
    }

    Setup setup_;
    Host host_;
    Time start_;
    Time now_;
    Seq theirs_;
    Seq ours_;
    std::optional<Seq> first_initial_;
    std::uint16_t window_ = 65535;
    std::optional<TcpAcceptor> acceptor_;
    std::optional<TcpSocket> socket_;
    std::size_t written_ = 0;
    std::size_t read_ = 0;
};

} // namespace

void play(const std::string& transcript, const Setup& setup) {
    const Seq natural = Player{setup, Time::zero(), Seq{1000}}.play(transcript);
    for (const Seq edge : {Seq{0x8000'0000}, Seq{0}}) {
        // Initial sequence numbers advance with the clock, so the start time chooses ours.
        constexpr std::uint32_t steps_per_millisecond = 250;
        const Time start{(edge - 300 - natural) / steps_per_millisecond};
        INFO("with sequence numbers about to pass " << edge.value);
        const Seq chosen = Player{setup, start, edge - 450}.play(transcript);
        REQUIRE((chosen == Seq{} || edge - chosen < 600));
    }
}

} // namespace r2::net::test
