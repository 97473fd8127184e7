#pragma once

/// The whole runtime. Networking is in <r2/net.hpp>, and the bare system calls are in <r2/abi.hpp>.

#include <r2/abi.hpp>
#include <r2/audio.hpp>
#include <r2/clock.hpp>
#include <r2/console.hpp>
#include <r2/fs.hpp>
#include <r2/input.hpp>
#include <r2/io.hpp>
#include <r2/mailbox.hpp>
#include <r2/memory.hpp>
#include <r2/options.hpp>
#include <r2/panic.hpp>
#include <r2/print.hpp>
#include <r2/process.hpp>
#include <r2/random.hpp>
#include <r2/result.hpp>
#include <r2/system.hpp>
#include <r2/task.hpp>
#include <r2/video.hpp>
