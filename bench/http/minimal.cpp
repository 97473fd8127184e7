// The least that a plain-HTTP client can be.

#include <r2/console.hpp>
#include <r2/net/http.hpp>

int main(int argc, char** argv) {
    const auto response = r2::http::get(argc > 1 ? argv[1] : "");
    r2::console::write(response ? response->body : response.error().message());
    return response && response->ok() ? 0 : 1;
}
