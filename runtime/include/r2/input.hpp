#pragma once

// Keyboard and mouse. docs/devices.md is the manual.

#include <r2/input/keyboard.hpp>
#include <r2/input/keys.hpp>
#include <r2/input/mouse.hpp>
