// Usage: work WHAT COUNT. The host times whole runs, and subtracts one with a count of 0.

#include <cstdlib>
#include <r2/console.hpp>
#include <r2/mailbox.hpp>
#include <r2/process.hpp>
#include <r2/system.hpp>

int main(int /*argc*/, char** argv) {
    const std::string_view what = argv[1];
    auto mailbox = r2::process::Mailbox::create().value();
    const std::string address = mailbox.address();
    const std::string line(79, 'x');
    for (int left = std::atoi(argv[2]); left > 0; --left) {
        if (what == "line") {
            r2::console::write_line(line);
        } else if (what == "info") {
            r2::system::info().value();
        } else if (what == "list") {
            r2::process::list().value();
        } else if (what == "message") {
            r2::process::send(address, line).value();
            mailbox.try_receive().value();
        } else {
            static_cast<void>(r2::process::run("WORK", {"line", "0"}).value());
        }
    }
}
