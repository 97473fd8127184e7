#pragma once

// Cooperative tasks on C++20 coroutines. docs/tasks.md is the manual.

#include <r2/task/channel.hpp>
#include <r2/task/generator.hpp>
#include <r2/task/job.hpp>
#include <r2/task/scheduler.hpp>
#include <r2/task/select.hpp>
#include <r2/task/sync.hpp>
#include <r2/task/task.hpp>
#include <r2/task/task_group.hpp>
#include <r2/task/time.hpp>
#include <r2/task/time_source.hpp>
#include <r2/task/wait_list.hpp>
