// How TCP moves data and repairs losses, one packet at a time.

#include <catch2/catch.hpp>

#include "transcript.hpp"

using namespace std::chrono_literals;
using namespace r2::net::test;

// ---- Receiving ----

TEST_CASE("frames that arrive together share an ACK, and a dialogue delays it for the reply", "[tcp]") {
    play(opened() + R"(
         20 < P. 1:101 ack 1
         20 > . 1 ack 101
         25 write 10
         25 > P. 1:11 ack 101
         35 < P. 101:201 ack 11
         40 write 10
         40 > P. 11:21 ack 201      # the reply carries the ACK
         50 < P. 201:301 ack 21
         70 > . 21 ack 301          # no reply came, so the dialogue is over
        200 < P. 301:401 ack 21
        200 > . 21 ack 401
        210 < . 401:1401 ack 21
        210 < . 1401:2401 ack 21
        210 > . 21 ack 2401
        210 read 2400
    )");
}

TEST_CASE("segments are put in order, with SACK blocks most recent first", "[tcp]") {
    play(opened() + R"(
        20 < . 101:201 ack 1
        20 > . 1 ack 1 sack 101:201
        21 < . 501:601 ack 1
        21 > . 1 ack 1 sack 501:601,101:201
        22 < . 301:401 ack 1
        22 > . 1 ack 1 sack 301:401,501:601,101:201
        23 < . 151:351 ack 1
        23 > . 1 ack 1 sack 101:401,501:601
        23 read 1 would_block
        24 < . 1:121 ack 1
        24 > . 1 ack 401 sack 501:601
        25 < . 401:501 ack 1
        25 > . 1 ack 601 sack none
        25 read 600
    )");
}

TEST_CASE("after a loss some window is held back, and offered when the next gap stays open", "[tcp]") {
    play(opened() + R"(
         20 < . 101:201 ack 1
         20 > . 1 ack 1 win 16384
         30 < . 1:101 ack 1
         30 > . 1 ack 201 win 16184
         30 read 200
         40 < . 301:401 ack 1
         40 > . 1 ack 201 win 16184 sack 301:401
         72 > . 1 ack 201 win 16384 sack 301:401
         72 idle
    )");
}

TEST_CASE("duplicates are reported once, and the new part of an overlap is kept", "[tcp]") {
    play(opened() + R"(
        20 < . 1:101 ack 1
        20 > . 1 ack 101
        21 < . 1:101 ack 1
        21 > . 1 ack 101 sack 1:101
        22 < . 51:201 ack 1
        22 > . 1 ack 201 sack 51:101
        23 < . 301:401 ack 1
        23 > . 1 ack 201 sack 301:401
        24 < . 301:351 ack 1
        24 > . 1 ack 201 sack 301:351,301:401
        24 read 300 200
    )");
}

TEST_CASE("a corrupt segment changes nothing, not even data that waits beyond a gap", "[tcp]") {
    play(opened() + R"(
        20 < . 1:101 ack 1 corrupt 90
        20 read 1 would_block
        21 < . 101:201 ack 1
        21 > . 1 ack 1
        22 < . 1:201 ack 1 corrupt 190
        23 < . 1:101 ack 1 corrupt 8
        24 < . 1:101 ack 1
        24 > . 1 ack 201
        24 read 200
    )");
}

TEST_CASE("a reopened window is announced, and a probe is answered", "[tcp][known-fault]") {
    play(opened() + segments("20 <", 0, 3) + R"(
         20 < . 4001:4097 ack 1
         20 > . 1 ack 2001 win 2096
         20 > . 1 ack 4001 win 96
         20 > . 1 ack 4097 win 0
        100 read 4096
        100 > . 1 ack 4097 win 4096     # taken to be lost
        132 > . 1 ack 4097 win 4096     # and so is its one repetition
        400 < . 4096 ack 1
        400 > . 1 ack 4097 win 4096
        410 < P. 4097:5097 ack 1
        410 > . 1 ack 5097
        410 read 1000
    )",
         {.tcp = {.receive_buffer = 4096}});
}

TEST_CASE("a full buffer trims data, takes ACKs, and does not offer a silly window", "[tcp]") {
    play(opened() + R"(
        20 write 10
        20 > P. 1:11
        21 < . 1:1201 ack 1
        21 > . 11 ack 1001 win 0
        30 < . 1001:1002 ack 11
        30 > . 11 ack 1001 win 0
        30 flushed ok
        40 read 499
        50 read 1
        50 > . 11 ack 1001 win 500
    )",
         {.tcp = {.receive_buffer = 1000}});
}

TEST_CASE("a link that holds one frame gets a window of one segment, opened by the last frame of a turn",
          "[tcp]") {
    play(R"(
         0 connect
         0 > S 0 win 1458 mss 1458 wscale 0
        10 < S. 0 ack 1 mss 1460 wscale 7
        10 > . 1 ack 1 win 1458
        40 < . 1:1459 ack 1
        40 write 1
        40 > P. 1:2 ack 1459 win 1458
        70 < . 1459:1559 ack 2
        70 read 1558
        70 poll
        71 write 2000
        71 > . 2:1460 ack 1559 win 1358
        71 > P. 1460:2002 ack 1559 win 1458
    )",
         {.mtu = 1498, .max_window_segments = 1});
}

TEST_CASE("a peer with SACK is shown two segments once, so that it sends full ones", "[tcp]") {
    play(R"(
         0 listen
         0 < S 0 mss 1460 sackok yes
         0 > S. 0 ack 1 win 2916
        30 < . 1459:2917 ack 1
        30 > . 1 ack 1 win 2916 sack 1459:2917
        60 < . 1:1459 ack 1
        60 > . 1 ack 2917 win 1458
    )",
         {.mtu = 1498, .max_window_segments = 1});
}

TEST_CASE("on a link that holds one frame, a gap makes a peer without SACK resend at once", "[tcp]") {
    play(opened("mss 1460") + R"(
        40 < F. 191 ack 1
        40 > . 1 ack 1
        40 > . 1 ack 1
        40 > . 1 ack 1
        40 > . 1 ack 1
        70 < P. 1:191 ack 1
        70 > . 1 ack 192
    )",
         {.mtu = 1498, .max_window_segments = 1});
}

// ---- Sending ----

TEST_CASE("slow start begins with ten segments and doubles", "[tcp]") {
    play(opened() + "10 write 40000" + segments("10 >", 0, 9) + "20 < . 1 ack 10001" +
         segments("20 >", 10, 29));
}

TEST_CASE("the peer's window is scaled, except in its SYN", "[tcp]") {
    play(opened("win 1000 mss 1000 wscale 3") + "10 write 9000" + segments("10 >", 0, 0) +
         "20 < . 1 ack 1001 win 375" + segments("20 >", 1, 3));
}

TEST_CASE("a window that shrinks below the flight counts as empty", "[tcp][known-fault]") {
    play(opened("win 3000 mss 1000 sackok yes") + "10 write 10000" + segments("10 >", 0, 2) + R"(
         20 < . 1 ack 501 win 100
        100 < . 1 ack 3001 win 8000
    )" + segments("100 >", 3, 8) +
         R"(
        100 > P. 9001:10001
        110 < . 1 ack 10001
        110 flushed ok
    )");
}

TEST_CASE("a closed window is probed with back-off for as long as the peer answers", "[tcp][known-fault]") {
    play(opened("win 0 mss 1000") + R"(
           10 write 100
          220 > . 0
          230 < . 1 ack 1 win 0
          640 > . 0
          650 < . 1 ack 1 win 0
         1480 > . 0
         1490 < . 1 ack 1 win 0
         3160 > . 0
         3170 < . 1 ack 1 win 1000
         3170 > P. 1:101
    )",
         {.tcp = {.timeout = 1s}});
}

TEST_CASE("a silly window is used only when the probe timer expires", "[tcp]") {
    play(opened("win 2100 mss 1000") + "10 write 5000" + segments("10 >", 0, 1) + R"(
         20 < . 1 ack 2001 win 100
        230 > . 2001:2101
    )");
}

TEST_CASE("writes between two polls share a segment, and Nagle's rule holds back later ones", "[tcp]") {
    const std::string writes = opened() + R"(
        10 write 10
        10 write 10
        10 > P. 1:21
        11 write 10
    )";
    play(writes + "11 > P. 21:31");
    play(writes + "20 < . 1 ack 21 \n 20 > P. 21:31", {.tcp = {.nagle = true}});
}

TEST_CASE("the send buffer bounds what is written", "[tcp]") {
    play(opened() + R"(
        10 write 700 500
        10 write 1 would_block
        10 > P. 1:501
        20 < . 1 ack 201
        20 write 700 200
        20 > P. 501:701
    )",
         {.tcp = {.send_buffer = 500}});
}

// ---- Loss ----

TEST_CASE("silence brings two probes, then time-outs that double, then failure", "[tcp]") {
    play(opened() + R"(
          10 write 2000
          10 > . 1:1001
          10 > P. 1001:2001
          42 > P. 1001:2001
         106 > P. 1001:2001
         252 > . 1:1001
         672 > . 1:1001
        1512 > . 1:1001
        2010 > R. 2001
        2010 read 1 timed_out
        2010 flushed timed_out
        2010 idle
    )",
         {.tcp = {.timeout = 2s}});
}

TEST_CASE("the time-out follows the round trip, which is not measured on a retransmission", "[tcp]") {
    play(R"(
           0 connect
           0 > S 0
         400 < S. 0 ack 1 mss 1000      # 400 + 4 * 200
         400 write 10
         400 > P. 1:11
        1200 < . 1 ack 11               # 450 + 4 * 250
        1200 write 10
        1200 > P. 11:21
        2650 > P. 11:21                 # the probe, no later than the time-out
        4100 > P. 11:21
        4101 < . 1 ack 21
        4101 write 10
        4101 > P. 21:31
        5551 > P. 21:31
    )");
}

TEST_CASE("SACK resends exactly the holes, and the window falls to 70%", "[tcp]") {
    play(opened() + "10 write 30000" + segments("10 >", 0, 9) + R"(
        20 < . 1 ack 1 sack 3001:10001,1001:2001
        20 > . 1:1001
        20 > . 2001:3001
    )" + segments("20 >", 10, 14) +
         "30 < . 1 ack 15001" + segments("30 >", 15, 21));
}

TEST_CASE("one SACKed segment is enough once a quarter of a round trip has passed", "[tcp]") {
    play(opened() + R"(
        10 write 2000
        10 > . 1:1001
        10 > P. 1001:2001
        20 < . 1 ack 1 sack 1001:2001
        23 > . 1:1001
    )");
}

TEST_CASE("slight reordering causes no retransmission", "[tcp]") {
    play(opened() + R"(
        10 write 2000
        10 > . 1:1001
        10 > P. 1001:2001
        20 < . 1 ack 1 sack 1001:2001
        22 < . 1 ack 2001
        22 idle
    )");
}

TEST_CASE("a lost retransmission is found without a time-out", "[tcp]") {
    play(opened() + "10 write 11000" + segments("10 >", 0, 9) + R"(
        20 < . 1 ack 1 sack 1001:10001
        20 > . 1:1001
        20 > P. 10001:11001
        30 < . 1 ack 1 sack 1001:11001
        30 > . 1:1001
    )");
}

TEST_CASE("a tail-loss probe turns a lost tail into fast recovery", "[tcp]") {
    play(opened() + "10 write 3000" + segments("10 >", 0, 1) + R"(
        10 > P. 2001:3001
        42 > P. 2001:3001
        52 < . 1 ack 1 sack 2001:3001
    )" + segments("52 >", 0, 1));
}

TEST_CASE("a reduction is undone when the retransmission proves needless", "[tcp]") {
    play(opened() + "10 write 10000" + segments("10 >", 0, 8) + R"(
        10 > P. 9001:10001
        20 < . 1 ack 1 sack 1001:10001
        20 > . 1:1001
        21 < . 1 ack 10001
        30 < . 1 ack 10001 sack 1:1001
        30 write 20000
    )" + segments("30 >", 10, 19));
}

TEST_CASE("without SACK, three duplicates start recovery and a partial ACK continues it", "[tcp]") {
    play(opened("mss 1000") + "10 write 6000" + segments("10 >", 0, 4) + R"(
        10 > P. 5001:6001
        20 < . 1 ack 1
        21 < . 1 ack 1
        22 < . 1 ack 1
        22 > . 1:1001
        23 < . 1 ack 1
        32 < . 1 ack 2001
        32 > . 2001:3001
        42 < . 1 ack 6001
        42 idle
    )");
}

TEST_CASE("data that the peer SACKs and then drops is sent again", "[tcp]") {
    play(opened() + R"(
         10 write 2000
         10 > . 1:1001
         10 > P. 1001:2001
         20 < . 1 ack 1001 sack 1001:2001
         92 > P. 1001:2001
        100 < . 1 ack 2001
        100 flushed ok
    )");
}

TEST_CASE("a smaller path MTU is obeyed at once, if the report quotes data in flight", "[tcp]") {
    play(opened() + R"(
        10 write 1000
        10 > P. 1:1001
        14 icmp 4 5000 576
        15 icmp 4 1 576
        15 > . 1:537
        15 > P. 537:1001
    )");
}
