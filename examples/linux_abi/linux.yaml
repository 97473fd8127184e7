# yaml-language-server: $schema=../../abi/syscalls.schema.json
#
# Part of Linux's ABI, to show that r2gen knows nothing of r2:
#   r2gen generate linux.yaml --out out && g++ -std=c++23 -Iout/include main.cpp

format: 1
name: linux64
doc: Some system calls of Linux on x86-64.

convention:
  arch: x86_64
  trap: syscall
  number: rax
  args: [rdi, rsi, rdx, r10, r8, r9]
  result: rax
  clobbers: [rcx, r11]
  error_sign: negative
  missing_call: enosys
  bad_pointer: efault

errors:
  enoent: {code: 2, doc: There is no such file.}
  eintr: {code: 4, doc: A signal arrived.}
  ebadf: {code: 9, doc: The file descriptor is not open for this.}
  enomem: {code: 12, doc: There is not enough memory.}
  eacces: {code: 13, doc: Permission is denied.}
  efault: {code: 14, doc: An address is not mapped.}
  eexist: {code: 17, doc: It exists already.}
  einval: {code: 22, doc: An argument is invalid.}
  emfile: {code: 24, doc: The process has too many open files.}
  erange: {code: 34, doc: The result does not fit.}
  enosys: {code: 38, doc: This kernel does not have the call.}

constants:
  at_fdcwd: {type: i32, value: -100, doc: "Stands for the working directory in `openat`."}

enums:
  OpenFlags:
    doc: How to open a file.
    type: u32
    flags: true
    values: {read_only: 0, write_only: 0x1, read_write: 0x2, create: 0x40, truncate: 0x200, close_on_exec: 0x80000}
  Protection:
    doc: What may be done with a mapping.
    type: u32
    flags: true
    values: {read: 0x1, write: 0x2, execute: 0x4}
  MapFlags:
    doc: The kind of a mapping.
    type: u32
    flags: true
    values: {shared: 0x01, copy_on_write: 0x02, anonymous: 0x20}
  EpollEvents:
    doc: What a file descriptor is ready for.
    type: u32
    flags: true
    values: {readable: 0x1, writable: 0x4, hung_up: 0x10}
  EpollOperation:
    doc: A change to an epoll set.
    type: i32
    values: {add: 1, remove: 2, modify: 3}
  ClockId:
    doc: A clock.
    type: i32
    values: {realtime: 0, monotonic: 1}

structs:
  Timespec:
    doc: A point in time, or a duration.
    size: 16
    fields:
      tv_sec: {offset: 0, type: i64}
      tv_nsec: {offset: 8, type: i64}

  Stat:
    doc: What is known of a file.
    size: 144
    fields:
      st_dev: {offset: 0, type: u64}
      st_ino: {offset: 8, type: u64}
      st_nlink: {offset: 16, type: u64}
      st_mode: {offset: 24, type: u32}
      st_uid: {offset: 28, type: u32}
      st_gid: {offset: 32, type: u32}
      st_rdev: {offset: 40, type: u64}
      st_size: {offset: 48, type: i64}
      st_blksize: {offset: 56, type: i64}
      st_blocks: {offset: 64, type: i64}
      st_atim: {offset: 72, type: Timespec}
      st_mtim: {offset: 88, type: Timespec}
      st_ctim: {offset: 104, type: Timespec}
      unused: {offset: 120, type: i64, count: 3}

  EpollEvent:
    doc: An event, and the caller's tag for its source.
    size: 12
    packed: true
    fields:
      events: {offset: 0, type: EpollEvents}
      data: {offset: 4, type: u64}

  Utsname:
    doc: The names of the system.
    size: 390
    fields:
      sysname: {offset: 0, type: char, count: 65, text: nul}
      nodename: {offset: 65, type: char, count: 65, text: nul}
      release: {offset: 130, type: char, count: 65, text: nul}
      version: {offset: 195, type: char, count: 65, text: nul}
      machine: {offset: 260, type: char, count: 65, text: nul}
      domainname: {offset: 325, type: char, count: 65, text: nul}

anchors:
  - &fd {name: fd, type: i32}
  - &path {name: path, type: cstr, max: 4095}
  - &bad_fd {ebadf: The file descriptor is not open.}
  - &too_many_files {emfile: The limit on open files is reached.}

syscalls:
  read:
    number: 0
    doc: Reads from a file. The result is empty at its end.
    args:
      - *fd
      - {name: buffer, type: byte, dir: out, count: length}
      - {name: length, type: u64}
    returns: {count_of: buffer}
    errors: *bad_fd
    trial: {fd: -1, length: 16}

  write:
    number: 1
    doc: Writes to a file, and gives the bytes written.
    args:
      - *fd
      - {name: buffer, type: byte, dir: in, count: length}
      - {name: length, type: u64}
    returns: {count_of: buffer}
    errors: *bad_fd
    trial: {fd: -1, length: 16}

  close:
    number: 3
    doc: Closes a file descriptor.
    args: [*fd]
    errors: *bad_fd
    trial: {fd: -1}

  stat:
    number: 4
    doc: Describes the file at a path.
    args:
      - *path
      - {name: status, type: Stat, dir: out}
    errors: &path_errors
      enoent: The file or a directory on the way is missing.
      eacces: The caller may not go there.
    trial: {path: /}

  mmap:
    number: 9
    doc: Maps a file or fresh memory.
    args:
      - {name: hint, type: address}
      - {name: length, type: u64}
      - {name: protection, type: Protection}
      - {name: flags, type: MapFlags}
      - *fd
      - {name: offset, type: i64}
    returns: {type: address}
    errors:
      <<: *bad_fd
      einval: The length is 0, or the offset is not a multiple of the page size.
      enomem: The address space is full.

  munmap:
    number: 11
    doc: Removes a mapping.
    unsafe: Nothing checks that the memory is no longer in use.
    args:
      - {name: start, type: address}
      - {name: length, type: u64}
    errors:
      einval: The start is not on a page boundary.

  nanosleep:
    number: 35
    doc: Pauses the calling thread.
    args:
      - {name: duration, type: Timespec, dir: in}
      - {name: remaining, type: Timespec, dir: out, optional: true}
    errors:
      eintr: A signal ended the pause.
      einval: The nanoseconds are out of range.
    trial: safe

  getpid:
    number: 39
    doc: Gives the ID of the calling process.
    returns: {type: i32}
    trial: safe

  uname:
    number: 63
    doc: Gives the names of the system.
    args:
      - {name: names, type: Utsname, dir: out}
    trial: safe

  getcwd:
    number: 79
    doc: Gives the working directory, with its NUL.
    args:
      - {name: path, type: char, dir: out, count: capacity}
      - {name: capacity, type: u64}
    returns: {count_of: path}
    errors:
      erange: The buffer is too small.
    trial: {capacity: 4096}

  clock_gettime:
    number: 228
    doc: Reads a clock.
    args:
      - {name: clock, type: ClockId}
      - {name: time, type: Timespec, dir: out}
    errors:
      einval: The clock is unknown.
    trial: {clock: 1}

  exit_group:
    number: 231
    doc: Ends the process.
    args:
      - {name: code, type: i32}
    returns: never

  epoll_wait:
    number: 232
    doc: Waits for events.
    args:
      - *fd
      - {name: events, type: EpollEvent, dir: out, count: capacity}
      - {name: capacity, type: u32, range: 1..1000000}
      - {name: timeout_ms, type: i32, doc: -1 waits for ever.}
    returns: {count_of: events}
    errors:
      <<: *bad_fd
      eintr: A signal ended the wait.

  epoll_ctl:
    number: 233
    doc: Changes an epoll set.
    args:
      - {name: set, type: i32}
      - {name: operation, type: EpollOperation}
      - *fd
      - {name: event, type: EpollEvent, dir: in, optional: true}
    errors:
      <<: *bad_fd
      eexist: The set has the file already.

  openat:
    number: 257
    doc: Opens a file, and gives its descriptor.
    args:
      - {name: directory, type: i32}
      - *path
      - {name: flags, type: OpenFlags}
      - {name: mode, type: u32}
    returns: {type: i32}
    errors:
      <<: [*path_errors, *too_many_files]
    trial: bad_pointer

  epoll_create1:
    number: 291
    doc: Creates an epoll set, and gives its descriptor.
    args:
      - {name: flags, type: OpenFlags}
    returns: {type: i32}
    errors: *too_many_files

  pipe2:
    number: 293
    doc: Creates a pipe.
    args:
      - {name: ends, type: i32, dir: out, count: 2, doc: "The reading end, then the writing end."}
      - {name: flags, type: OpenFlags}
    errors: *too_many_files
