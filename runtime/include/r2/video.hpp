#pragma once

// Drawing, and showing the result. docs/devices.md is the manual.

#include <r2/video/canvas.hpp>
#include <r2/video/color.hpp>
#include <r2/video/display.hpp>
#include <r2/video/font.hpp>
#include <r2/video/frame_pacer.hpp>
#include <r2/video/geometry.hpp>
