// Greets, then shows the arguments, the machine and the time.

#include <ctime>

#include <r2/clock.hpp>
#include <r2/print.hpp>
#include <r2/system.hpp>

int main(int argc, char** argv) {
    r2::println("Hello from C++ on r2!");

    for (int index = 0; index < argc; ++index) {
        r2::println("argv[{}] = {}", index, argv[index]);
    }

    const auto info = r2::system::info();
    if (!info) {
        r2::println("No system info: {}", info.error());
        return 1;
    }
    r2::println("system: {}@{}, kernel {}, ABI level {}", info->user, info->host_name, info->kernel_version,
                info->abi_level);

    const std::chrono::duration<double> uptime = r2::Clock::now().time_since_epoch();
    r2::println("uptime: {:.2f} s", uptime.count());

    const std::time_t now = std::time(nullptr);
    const std::tm* clock = std::gmtime(&now);
    r2::println("clock:  {}-{:02}-{:02} {:02}:{:02}:{:02}", clock->tm_year + 1900, clock->tm_mon + 1,
                clock->tm_mday, clock->tm_hour, clock->tm_min, clock->tm_sec);
}
