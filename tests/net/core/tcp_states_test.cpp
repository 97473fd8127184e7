// How TCP connections begin and end, one packet at a time.

#include <catch2/catch.hpp>

#include "transcript.hpp"

using namespace std::chrono_literals;
using namespace r2::net::test;

// ---- Opening ----

TEST_CASE("an active open offers MSS, window scaling and SACK", "[tcp]") {
    play(R"(
         0 connect
         0 > S 0 win 16384 mss 1460 wscale 2 sackok yes
         0 connected would_block
         5 write 100
        10 < S. 0 ack 1 win 5000 mss 1000 wscale 7
        10 connected ok
        10 > P. 1:101 ack 1 win 4096
        20 < . 1 ack 101
        20 flushed ok
        20 idle
    )");
}

TEST_CASE("a passive open offers only what the peer did, and takes 536 for a missing MSS", "[tcp]") {
    play(R"(
         0 listen
         0 < S 0
         0 > S. 0 ack 1 win 16384 mss 1460 wscale none sackok no
         5 accept would_block
         5 < S 0
         5 > S. 0 ack 1 after 0
        10 < P. 1:11 ack 1
        10 accept
        10 read 10
        10 write 600
        10 > . 1:537 ack 11
        10 > P. 537:601 win 16384
    )");
}

TEST_CASE("a SYN is repeated with back-off until the time-out", "[tcp]") {
    play(R"(
            0 connect
            0 > S 0
         1000 > S 0 after 0
         3000 > S 0
         7000 > S 0
         9999 connected would_block
        10000 idle
        10000 connected timed_out
    )",
         {.tcp = {.timeout = 10s}});
}

TEST_CASE("only a reset that acknowledges the SYN refuses a connection", "[tcp]") {
    play(R"(
        0 connect
        0 > S 0
        1 < R 0
        2 < R. 0 ack 2
        2 connected would_block
        3 < R. 0 ack 1
        3 connected refused
        3 write 1 refused
        3 idle
    )");
}

TEST_CASE("a closed port answers with a reset, but not to a reset or a corrupt segment", "[tcp]") {
    play(R"(
        0 < S 0
        0 > R. 0 ack 1
        1 < . 1:11 ack 77
        1 > R 77
        2 < R 1
        3 < S 0 corrupt 25
        3 idle
    )");
}

TEST_CASE("a listener resets a wrong ACK and forgets a half-open connection that is reset", "[tcp]") {
    play(R"(
        0 listen
        0 < S 0
        0 > S. 0 ack 1
        1 < . 1 ack 5
        1 > R 5
        2 < R 1
        2 idle
        3 < . 1 ack 1
        3 > R 1
        3 accept would_block
    )");
}

TEST_CASE("both sides may open at once", "[tcp]") {
    play(R"(
         0 connect
         0 > S 0
         5 < S 0 mss 1000
         5 > S. 0 ack 1 after 0
        10 < S. 0 ack 1 mss 1000
        10 > . 1 ack 1
        10 state established
    )");
}

TEST_CASE("a server that remembers an earlier run is reset, and the SYN is repeated", "[tcp][known-fault]") {
    play(R"(
         0 connect
         0 > S 0
        10 < . 5000 ack 777777
        10 > R 777777
        20 > S 0 after 0
        30 < S. 0 ack 1
        30 > . 1 ack 1
        30 connected ok
    )");
}

// ---- Failing ----

TEST_CASE("an unreachable host ends a handshake, but only explains a later time-out", "[tcp]") {
    play(R"(
        0 connect
        0 > S 0
        1 icmp 1 99
        1 connected would_block
        2 icmp 1 0
        2 connected unreachable
    )");
    play(opened() + R"(
         10 write 10
         10 > P. 1:11
         15 icmp 1 1
         59 state established
         60 > R. 11
         60 read 1 unreachable
    )",
         {.tcp = {.timeout = 50ms}});
}

TEST_CASE("keep-alive probes a silent peer and gives up on a dead one", "[tcp]") {
    play(opened() + R"(
         5010 > . 0 ack 1
         5020 < . 1 ack 1
        10020 > . 0
        10121 > . 0
        10222 > . 0
        10323 > . 0
        10424 > . 0
        10525 > . 0
        10626 > . 0
        10727 > . 0
        10820 > R. 1
        10820 read 1 timed_out
    )",
         {.tcp = {.timeout = 800ms, .keep_alive = 5s}});
}

// ---- Blind attacks (RFC 5961) ----

TEST_CASE("a reset counts only at the exact sequence number, and leaves received data readable", "[tcp]") {
    play(opened() + R"(
        20 < P. 1:11 ack 1
        20 > . 1 ack 11
        21 < R 900000
        22 < R 12
        22 > . 1 ack 11
        22 state established
        23 < R 11
        23 read 10
        23 read 1 reset
        23 write 1 reset
    )");
}

TEST_CASE("a SYN, or an ACK for unsent or ancient data, is challenged and ignored", "[tcp]") {
    play(opened() + R"(
        20 < S 500
        20 > . 1 ack 1
        21 < P. 1:11 ack 2
        21 > . 1 ack 1
        22 < P. 1:11 ack -70000
        22 > . 1 ack 1
        23 < P 1:11
        23 read 1 would_block
        23 state established
    )");
}

TEST_CASE("challenges are limited, so two confused peers fall silent", "[tcp][known-fault]") {
    std::string exchange;
    for (int round = 0; round != 10; ++round) {
        exchange += "20 < . 900000 ack 1 \n 20 > . 1 ack 1 \n";
    }
    play(opened() + exchange + R"(
          20 < . 900000 ack 1
        1020 < . 900000 ack 1
        1020 > . 1 ack 1
    )");
}

// ---- Closing ----

TEST_CASE("a FIN that overtakes data waits for it", "[tcp][known-fault]") {
    play(opened() + R"(
        20 < F. 301 ack 1
        20 > . 1 ack 1 sack 301:302
        20 read 1 would_block
        20 state established
        21 < . 101:301 ack 1
        21 > . 1 ack 1 sack 101:302
        21 < . 1:101 ack 1
        21 > . 1 ack 302 sack none
        21 read 1000 300
        21 read 1 end
    )");
}

TEST_CASE("after a half-close reading goes on, and TIME-WAIT lasts a minute", "[tcp]") {
    play(opened() + R"(
           10 write 10
           10 shutdown
           10 write 1 closed
           10 > FP. 1:11
           10 state fin_wait_1
           20 < . 1 ack 12
           20 state fin_wait_2
        90000 < FP. 1:101 ack 12
        90000 > . 12 ack 102
        90000 read 100
        90000 read 1 end
        90200 < FP. 1:101 ack 12
        90200 > . 12 ack 102
        90300 < R 102
       149999 state time_wait
       150000 idle
       150000 state closed
       150000 flushed ok
    )");
}

TEST_CASE("after the peer's FIN writing goes on, and a lost FIN is repeated", "[tcp]") {
    play(opened() + R"(
         20 < F. 1 ack 1
         20 > . 1 ack 2
         20 state close_wait
         30 write 10
         30 > P. 1:11
         30 shutdown
         30 > F. 11
         30 state last_ack
         40 < . 2 ack 11
        112 > F. 11
        120 < . 2 ack 12
        120 state closed
        120 read 1 end
        120 idle
    )");
}

TEST_CASE("both sides may close at once", "[tcp]") {
    play(opened() + R"(
        20 shutdown
        20 > F. 1
        25 < F. 1 ack 1
        25 > . 2 ack 2
        25 state closing
        30 < . 2 ack 2
        30 state time_wait
    )");
}

TEST_CASE("a later SYN ends TIME-WAIT, and the new numbers lie beyond the old", "[tcp]") {
    play(R"(
         0 listen
         0 < S 0
         0 > S. 0
        10 < . 1 ack 1
        10 accept
        10 close
        10 > F. 1
        20 < F. 1 ack 2
        20 > . 2 ack 2
        30 < S 0
        30 > . 2 ack 2
        40 < S 5000
        40 > S. 0 ack 5001 after 65538
    )");
}

TEST_CASE("a destroyed socket still delivers its data, and does not wait for the peer's FIN for ever",
          "[tcp]") {
    play(opened() + R"(
           10 write 10
           10 close
           10 > FP. 1:11
           10 draining yes
           87 > FP. 1:11
           97 < . 1 ack 12
           97 draining no
        60097 idle
        60100 < F. 1 ack 12
        60100 > R 12
    )");
}

TEST_CASE("a destroyed socket with unread data resets, but only after its own has arrived", "[tcp]") {
    const std::string unread = opened() + "20 < P. 1:101 ack 1 \n 20 > . 1 ack 101 \n";
    play(unread + "30 close \n 30 > R. 1 \n 30 idle");
    play(unread + R"(
        30 write 10
        30 close
        30 > FP. 1:11
        40 < . 101 ack 12
        40 > R. 12
        40 draining no
    )");
}

TEST_CASE("a destroyed socket gives up on a window that stays closed", "[tcp]") {
    play(opened("win 0") + R"(
         10 write 10
         10 close
        220 > . 0
        230 < . 1 ack 1
        520 > R. 1
        520 draining no
    )",
         {.tcp = {.timeout = 300ms}});
}

TEST_CASE("abort resets at once, and dropped data is never taken for the end of the stream", "[tcp]") {
    play(opened() + R"(
        20 < FP. 1:101 ack 1
        20 > . 1 ack 102
        30 write 10
        30 abort
        30 > R. 1
        30 read 1 aborted
        30 flushed aborted
        30 idle
    )");
}
