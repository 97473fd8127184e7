// Runs on the host, on the binding generated from linux.yaml.

#include <linux64/abi.hpp>

#include <iostream>

int main() {
    const auto names = linux64::abi::uname();
    if (!names) {
        std::cerr << "uname: " << message_of(names.error()) << '\n';
        return 1;
    }
    std::cout << names->sysname_view() << ' ' << names->release_view() << '\n';
}
