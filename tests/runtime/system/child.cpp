// An ordinary second program. It sends its arguments to the mailbox in the first, then a floating-point
// result that takes many time slices to work out.

#include <r2/clock.hpp>
#include <r2/mailbox.hpp>
#include <span>

int main(int argc, char** argv) {
    for (const char* argument : std::span(argv, argv + argc)) {
        r2::process::send(argv[1], argument).value();
    }
    bool sound = true;
    for (const auto end = r2::Clock::now() + std::chrono::milliseconds(200); r2::Clock::now() < end;) {
        double sum = 0;
        for (int term = 0; term < 10'000; ++term) {
            sum += term;
        }
        sound = sound && sum == 49'995'000;
    }
    r2::process::send(argv[1], sound ? "sound" : "corrupted").value();
}
