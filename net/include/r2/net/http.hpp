#pragma once

// The HTTP/1.1 client and server. docs/http.md is the manual; <r2/net/tls.hpp> adds HTTPS.

#include <r2/net/http/client.hpp>
#include <r2/net/http/server.hpp>
