#pragma once

// The speaker, MIDI files and PCM. docs/devices.md is the manual.

#include <r2/audio/melody.hpp>
#include <r2/audio/pcm.hpp>
#include <r2/audio/speaker.hpp>
