#pragma once

// TCP/IP. docs/networking.md is the manual.

#include <r2/net/format.hpp>
#include <r2/net/http.hpp>
#include <r2/net/stack.hpp>
#include <r2/task.hpp>
