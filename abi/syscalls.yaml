# yaml-language-server: $schema=syscalls.schema.json
#
# The ABI of rou2exOS. Edit it, then run `make generate`. docs/spec-format.md explains every key.

format: 1
name: r2
doc: The system call interface of rou2exOS, a small x86-64 kernel.

convention:
  arch: x86_64
  trap: int $0x7f
  number: rax
  args: [rdi, rsi, rcx]
  result: rax
  clobbers: [rcx, r9]
  error_sign: positive
  missing_call: invalid_syscall
  bad_pointer: invalid_input
  scan: 0x00..0xff
  notes:
    - A register that a call does not use is passed as 0, because later kernels gave some of them a meaning.
    - R9 receives a copy of the result on every level. Levels 1 and 2 also copy RDX into RCX.
    - Levels 1 and 2 do not save SSE or x87 registers when they switch programs.
    - The `syscall` instruction, port instructions and AVX all fault.
    - Level 1 checks only where a buffer starts. No level knows how large the caller's object is.
    - >-
      A program starts with argc at RSP, followed by argv and a null pointer, and has no return address. On level 1
      RSP is 8 modulo 16, at most 8 arguments arrive, and the frame can be missing or stale.

levels:
  1: {doc: "Kernel commit 560bf7e (v0.11.4): calls up to 0x38, a 10 ms tick and 10 scheduler slots.", basis: source}
  2: {doc: "The kernel of the Go SDK: calls up to 0x3c and a 1 ms tick.", basis: docs, feature: level_2}
  3: {doc: "Kernel commit de3d3c6: calls up to 0x46 and 32 scheduler slots.", basis: docs, feature: level_3}

# Features arrived one at a time, and the version string never changed. A probe passes arguments that a kernel
# with the call refuses or merely answers, so it changes nothing.
features:
  level_2: {doc: The kernel is at least level 2., probe: {call: mem_info}}
  level_3: {doc: The kernel is at least level 3., probe: {call: net_ports}}
  ranged_read: {doc: Part of a file can be read., probe: {call: read_file_at}}
  ranged_write: {doc: Part of a file can be written., probe: {call: write_file_at}}
  indexed_blit: {doc: The kernel scales indexed images., probe: {call: blit_indexed_available}}
  capture: {doc: The screen can be captured as it is., probe: {call: capture_fb}}
  scaled_capture: {doc: The screen can be captured at another size., probe: {call: capture_rgb24}}
  net_config: {doc: "The kernel stores netmask, gateway and DNS.", probe: {call: net_config_read, with: {rdi: 0}}}
  power: {doc: The machine can be restarted and turned off., probe: {call: power_off, with: {rdi: 0}}}
  fs_stat: {doc: Volume sizes are reported., probe: {call: fs_stat}}
  command_line: {doc: Command lines are kept., probe: {call: command_line}}
  desktop_relaunch: {doc: The desktop can be relaunched., probe: {call: desktop_relaunch_poll}}
  heap_contains: {doc: Heap ranges can be tested., probe: {call: heap_contains, with: {rdi: 0x00c00000, rsi: 1}}}
  tunnel: {doc: This revision of the IP tunnel exists., probe: {call: tunnel_query, answers: 0x52325748}}
  net_stats: {doc: The network card's counters are reported., probe: {call: net_stats}}
  heap_pointers:
    doc: Calls accept buffers on the kernel's heap.
    setup: {call: malloc, with: {rdi: 8}}
    probe: {call: rtc_read, with: {rsi: setup}, answers: 0}
    cleanup: {call: free, with: {rdi: setup}}

regions:
  low_stacks:
    {start: 0x00400000, end: 0x00600000, accepted: level_3, since: 1, basis: source,
     doc: Shared by all programs. Level 3 keeps the initial stacks of slots 16 to 31 here.}
  image:
    {start: 0x00600000, end: 0x00800000, accepted: always, since: 1, basis: source,
     doc: "A program's only private memory: readable, writable and executable, and not cleared on level 1."}
  stacks:
    {start: 0x00800000, end: 0x00a00000, accepted: always, since: 1, basis: source,
     doc: "Initial stacks, 128 KiB apart, shared and without guard pages."}
  vram:
    {start: 0x00a00000, end: 0x00a10000, accepted: never, since: 1, basis: source,
     doc: "VGA memory, after `map_vram`."}
  heap:
    {start: 0x00c00000, end: 0x01000000, accepted: heap_pointers, since: 1, basis: source,
     doc: "The kernel's heap, shared by all programs."}
  heap_extension:
    {start: 0x0a000000, end: 0x40000000, accepted: level_3, since: 3, basis: docs,
     doc: "An eighth of RAM is mapped somewhere in here, once, when the heap runs out."}

errors:
  no_framebuffer: {code: 0x01, since: 1, basis: source, doc: There is no suitable framebuffer.}
  unchanged: {code: 0xf9, since: 3, basis: docs, doc: Nothing has changed.}
  busy: {code: 0xfa, since: 2, basis: docs, doc: The resource is busy or belongs to another program.}
  not_implemented: {code: 0xfb, since: 1, basis: source, doc: The function or its hardware is absent.}
  invalid_input: {code: 0xfc, since: 1, basis: source, doc: The kernel refused a pointer or a value.}
  filesystem_error: {code: 0xfd, since: 1, basis: source, doc: The medium is missing or unreadable.}
  file_not_found: {code: 0xfe, since: 1, basis: source, doc: "No such file, directory or process."}
  invalid_syscall: {code: 0xff, since: 1, basis: source, doc: This kernel does not have the call.}

constants:
  max_arguments: {type: u32, value: 8, since: 1, basis: source, doc: "Words of a command line that arrive, the name included."}
  max_command_line: {type: u32, value: 128, since: 1, basis: source, doc: Bytes of a command line that the kernel keeps.}
  max_directory_entries: {type: u32, value: 64, since: 1, basis: source, doc: Entries that `list_dir` can reach.}
  max_mounts: {type: u32, value: 8, since: 1, basis: source, doc: Entries of the mount table.}
  max_port_bindings: {type: u32, value: 16, since: 1, basis: source, doc: Bound TCP ports in the whole machine.}
  max_tasks: {type: u32, value: 32, since: 3, basis: docs, doc: Scheduler slots. Levels 1 and 2 have 10.}
  receive_buffer_size: {type: u32, value: 2048, since: 1, basis: source, doc: Bytes that receiving a frame may write.}
  sector_size: {type: u32, value: 512, since: 1, basis: source, doc: Bytes of a floppy sector.}
  first_program_pid: {type: u64, value: 4, since: 1, basis: source, doc: Level 1 gives lower PIDs to kernel tasks.}
  loader_frames: {type: u64, value: 10, since: 1, basis: source, doc: "Level 1 reuses a launch's memory after so many more."}
  loader_frames_with_arguments: {type: u64, value: 8, since: 1, basis: source, doc: The other frames lose argv.}
  loader_safe_launches: {type: u64, value: 16, since: 1, basis: source, doc: Level 1 may panic after so many launches.}
  loader_staging_start: {type: u64, value: 0x640000, since: 1, basis: source, doc: The lowest copy that `run_elf` makes.}
  loader_staging_last: {type: u64, value: 0x7c0000, since: 1, basis: source, doc: The highest copy that `run_elf` makes.}
  free_slot: {type: u8, value: 0xff, since: 2, basis: docs, doc: Marks an unused entry of `slot_task`.}
  audio_ring_size: {type: u32, value: 130048, since: 3, basis: docs, doc: Bytes of PCM that can be queued.}
  capture_from_snapshot: {type: u32, value: 1, since: 3, basis: docs, doc: Set in the `flags` of `FbCaptureInfo` for a snapshot.}
  no_driver: {type: u64, value: 0xffffffffffffffff, since: 3, basis: docs, doc: "`driver_pid` when there is no driver."}
  relaunch_exit_code: {type: u32, value: 0x4d52, since: 3, basis: docs, doc: Completes a pending desktop relaunch.}
  snapshot_height: {type: u32, value: 480, since: 3, basis: docs, doc: Height of a published snapshot.}
  snapshot_width: {type: u32, value: 640, since: 3, basis: docs, doc: Width of a published snapshot.}

enums:
  VideoMode:
    doc: A VGA mode.
    type: u8
    since: 1
    basis: source
    values:
      text: {value: 0x03, doc: 80x25 characters.}
      planar_320x200: {value: 0x0d, doc: 16 colours in four planes.}
      planar_640x480: {value: 0x12, doc: 16 colours in four planes.}
      indexed_320x200: {value: 0x13, doc: "256 colours, one byte a pixel."}

  TaskMode:
    doc: The privilege that a task runs with.
    type: u8
    since: 1
    basis: source
    values: {kernel: 0, user: 1}

  TaskStatus:
    doc: What the scheduler knows of a task.
    type: u8
    since: 1
    basis: source
    values: {ready: 0, running: 1, idle: 2, blocked: 3, crashed: 4, dead: 5}

  FsType:
    doc: What a mount is. Later kernels add values.
    type: u8
    since: 1
    basis: source
    values:
      none: 0
      root: 1
      fat12: {value: 2, doc: "The floppy, at /mnt/fat."}
      iso9660: {value: 3, doc: "The CD, at /mnt/iso."}
      tar: {value: 4, since: 2, doc: "The boot archive, at /mnt/usb on level 2 and /mnt/tar on level 3."}
      ram_disk: {value: 5, since: 3, doc: "At /mnt/tmp, and lost at restart."}

  FsFormat:
    doc: How a volume is formatted. The numbers differ from those of `FsType`.
    type: u8
    since: 3
    basis: docs
    values: {none: 0, fat12: 1, fat16: 2, iso9660: 3, tar: 4}

  FatAttr:
    doc: Attributes of a FAT directory entry. Level 1 acts only on the label and directory bits.
    type: u8
    flags: true
    since: 1
    basis: docs
    values: {read_only: 0x01, hidden: 0x02, system: 0x04, volume_label: 0x08, directory: 0x10, archive: 0x20}

  TcpFlags:
    doc: The low byte of `data_offset_reserved_flags` in a `TcpHeader`.
    type: u8
    flags: true
    since: 1
    basis: source
    values: {fin: 0x01, syn: 0x02, rst: 0x04, psh: 0x08, ack: 0x10}

  MouseFlags:
    doc: Buttons and sign bits of a `MousePacket`.
    type: u8
    flags: true
    since: 2
    basis: docs
    values:
      left: 0x01
      right: 0x02
      middle: 0x04
      always_set: 0x08
      x_negative: {value: 0x10, doc: The movement is `dx` minus 256.}
      y_negative: {value: 0x20, doc: The movement is `dy` minus 256.}
      x_overflow: 0x40
      y_overflow: 0x80

  NetSource:
    doc: Where the network settings came from.
    type: u8
    since: 3
    basis: docs
    values:
      unset: 0
      manual: {value: 1, doc: Set statically.}
      dhcp: 2
      fallback: {value: 3, doc: In use while DHCP is unanswered.}

  SampleRate:
    doc: A PCM rate that the audio device plays.
    type: u32
    since: 3
    basis: docs
    values:
      {hz_8000: 8000, hz_11025: 11025, hz_16000: 16000, hz_22050: 22050, hz_24000: 24000,
       hz_32000: 32000, hz_44100: 44100, hz_48000: 48000, hz_88200: 88200, hz_96000: 96000}

structs:
  SysInfo:
    doc: The machine's identity and working directory.
    size: 116
    packed: true
    since: 1
    basis: source
    fields:
      system_name: {offset: 0, type: u8, count: 32, text: nul, doc: The host name.}
      system_user: {offset: 32, type: u8, count: 32, text: nul}
      system_path: {offset: 64, type: u8, count: 32, text: nul, doc: The working directory of the whole machine.}
      system_version: {offset: 96, type: u8, count: 8, text: nul, doc: Does not tell kernels apart.}
      system_path_cluster: {offset: 104, type: u32, doc: "FAT cluster of the working directory; 0 for a root."}
      system_uptime: {offset: 108, type: u32, doc: Seconds.}
      ip_addr: {offset: 112, type: u8, count: 4}

  Rtc:
    doc: A reading of the real-time clock, without a time zone.
    size: 7
    packed: true
    since: 1
    basis: source
    fields:
      seconds: {offset: 0, type: u8}
      minutes: {offset: 1, type: u8}
      hours: {offset: 2, type: u8}
      day: {offset: 3, type: u8, doc: From 1.}
      month: {offset: 4, type: u8, doc: From 1.}
      year: {offset: 5, type: u16, doc: Four digits.}

  MousePacket:
    doc: One PS/2 mouse report. Each movement has nine bits, and up is positive.
    size: 3
    packed: true
    since: 2
    basis: docs
    fields:
      flags: {offset: 0, type: MouseFlags}
      dx: {offset: 1, type: u8, doc: The low eight bits.}
      dy: {offset: 2, type: u8, doc: The low eight bits.}

  FbInfo:
    doc: The geometry of the linear framebuffer.
    size: 16
    packed: true
    since: 1
    basis: source
    fields:
      width: {offset: 0, type: u32}
      height: {offset: 4, type: u32}
      pitch: {offset: 8, type: u32, doc: Bytes a row.}
      bpp: {offset: 12, type: u32, doc: Bits a pixel.}

  IndexedFrame:
    doc: An indexed image, and the rows of it to draw.
    size: 32
    packed: true
    since: 3
    basis: docs
    fields:
      pixels: {offset: 0, type: u64, doc: Address of row 0.}
      palette: {offset: 8, type: u64, doc: "Address of 256 colours as R, G, B."}
      width: {offset: 16, type: u32, doc: At most the screen's.}
      height: {offset: 20, type: u32, doc: At most the screen's.}
      first_row: {offset: 24, type: u32}
      rows: {offset: 28, type: u32}

  FbCaptureInfo:
    doc: Identifies the picture that a capture served.
    size: 24
    since: 3
    basis: docs
    fields:
      frame_id: {offset: 0, type: u64, doc: "In: the snapshot already held, or 0. Out: the one served, or 0."}
      timestamp_ms: {offset: 8, type: u64}
      flags: {offset: 16, type: u32, doc: See `capture_from_snapshot`.}
      reserved: {offset: 20, type: u32}

  FatEntry:
    doc: A FAT directory entry as it is on disk.
    size: 32
    packed: true
    since: 1
    basis: source
    fields:
      name: {offset: 0, type: u8, count: 8, text: spaces}
      ext: {offset: 8, type: u8, count: 3, text: spaces}
      attr: {offset: 11, type: FatAttr}
      reserved: {offset: 12, type: u8}
      create_time_tenths: {offset: 13, type: u8}
      create_time: {offset: 14, type: u16}
      create_date: {offset: 16, type: u16}
      last_access_date: {offset: 18, type: u16}
      high_cluster: {offset: 20, type: u16}
      write_time: {offset: 22, type: u16}
      write_date: {offset: 24, type: u16}
      start_cluster: {offset: 26, type: u16}
      file_size: {offset: 28, type: u32}

  FsckReport:
    doc: What a check of the floppy found.
    size: 32
    since: 1
    basis: source
    fields:
      errors: {offset: 0, type: u64}
      orphan_clusters: {offset: 8, type: u64, doc: Level 1 counts free clusters too.}
      cross_linked: {offset: 16, type: u64}
      invalid_entries: {offset: 24, type: u64, doc: Level 1 counts free slots too.}

  MountInfo:
    doc: An entry of the mount table.
    size: 34
    packed: true
    since: 1
    basis: source
    fields:
      path: {offset: 0, type: u8, count: 32, text_length: path_len}
      path_len: {offset: 32, type: u8}
      fs_type: {offset: 33, type: FsType}

  VfsDirEntry:
    doc: A file or directory on any mount.
    size: 38
    packed: true
    since: 1
    basis: source
    fields:
      name: {offset: 0, type: u8, count: 32, text_length: name_len}
      name_len: {offset: 32, type: u8}
      is_dir: {offset: 33, type: u8, doc: 0 or 1.}
      size: {offset: 34, type: u32, doc: Meaningless for a directory.}

  TaskInfo:
    doc: A task in the scheduler's table.
    size: 28
    earlier_sizes: {1: 20}
    packed: true
    since: 1
    basis: source
    fields:
      id: {offset: 0, type: u8, doc: The low eight bits of the PID.}
      mode: {offset: 1, type: TaskMode}
      status: {offset: 2, type: TaskStatus}
      pad: {offset: 3, type: u8}
      name: {offset: 4, type: u8, count: 16, text: spaces, doc: "For a program: the base padded to 8, a dot, the extension."}
      rip: {offset: 20, type: u64, since: 2, doc: "Where the task was last interrupted; 0 for the caller."}

  Ipv4Header:
    doc: An IPv4 header without options.
    size: 20
    packed: true
    since: 1
    basis: source
    fields:
      version_ihl: {offset: 0, type: u8}
      dscp_ecn: {offset: 1, type: u8}
      total_length: {offset: 2, type: u16be}
      identification: {offset: 4, type: u16be}
      flags_fragment_offset: {offset: 6, type: u16be}
      ttl: {offset: 8, type: u8}
      protocol: {offset: 9, type: u8}
      header_checksum: {offset: 10, type: u16be}
      source_ip: {offset: 12, type: u8, count: 4}
      dest_ip: {offset: 16, type: u8, count: 4}

  IcmpHeader:
    doc: The header of an ICMP echo message.
    size: 8
    packed: true
    since: 1
    basis: source
    fields:
      icmp_type: {offset: 0, type: u8}
      icmp_code: {offset: 1, type: u8}
      checksum: {offset: 2, type: u16be}
      identifier: {offset: 4, type: u16, doc: Copied unchanged.}
      sequence_number: {offset: 6, type: u16, doc: Copied unchanged.}

  TcpHeader:
    doc: A TCP header in host order, as `new_packet_tcp` takes it. The call's output is big-endian.
    size: 20
    packed: true
    since: 1
    basis: source
    fields:
      source_port: {offset: 0, type: u16}
      dest_port: {offset: 2, type: u16}
      seq_num: {offset: 4, type: u32}
      ack_num: {offset: 8, type: u32}
      data_offset_reserved_flags: {offset: 12, type: u16, doc: Only the `TcpFlags` in the low byte are used.}
      window_size: {offset: 14, type: u16, doc: Level 1 sends 1024 instead.}
      checksum: {offset: 16, type: u16, doc: Ignored on input.}
      urgent_pointer: {offset: 18, type: u16, doc: Ignored on input.}

  TcpPacketRequest:
    doc: Asks `new_packet_tcp` for a segment. The payload follows it.
    size: 30
    packed: true
    since: 1
    basis: source
    fields:
      header: {offset: 0, type: TcpHeader}
      src_ip: {offset: 20, type: u8, count: 4}
      dst_ip: {offset: 24, type: u8, count: 4}
      length: {offset: 28, type: u16, doc: Bytes of payload.}

  NetStatus:
    doc: The machine's addresses and bound ports.
    size: 44
    packed: true
    since: 1
    basis: source
    fields:
      mac: {offset: 0, type: u8, count: 6, doc: Zero until a driver has registered.}
      ip: {offset: 6, type: u8, count: 4}
      drv_active: {offset: 10, type: u8, doc: 1 if any process is the driver.}
      n_ports: {offset: 11, type: u8}
      ports: {offset: 12, type: u16, count: 16}

  FileRange:
    doc: A part of a file and the buffer for it.
    size: 24
    since: 2
    basis: docs
    fields:
      buffer: {offset: 0, type: u64, doc: An address.}
      offset: {offset: 8, type: u64, doc: The position in the file.}
      length: {offset: 16, type: u64}

  MemInfo:
    doc: The memory report, version 1.
    size: 256
    packed: true
    since: 2
    basis: docs
    fields:
      <<: &heap_report
        version: {offset: 0, type: u64}
        total_ram: {offset: 8, type: u64, doc: Usable bytes.}
        heap_start: {offset: 16, type: u64}
        heap_size: {offset: 24, type: u64}
        heap_used: {offset: 32, type: u64, doc: Payload bytes.}
        heap_free: {offset: 40, type: u64, doc: Payload bytes.}
        heap_largest_free: {offset: 48, type: u64}
        heap_blocks: {offset: 56, type: u64}
        heap_free_blocks: {offset: 64, type: u64}
      heap_by_slot: {offset: 72, type: u64, count: 17, doc: "Bytes a slot. The last holds unowned memory and slots from 16."}
      frame_base: {offset: 208, type: u64, doc: Physical address of slot 0's frame.}
      frame_size: {offset: 216, type: u64}
      frame_virt: {offset: 224, type: u64}
      slots: {offset: 232, type: u64, doc: Scheduler slots. It can exceed 16.}
      slot_task: {offset: 240, type: u8, count: 16, doc: "The task in each slot, or `free_slot`."}

  MemInfo2:
    doc: The memory report, version 2, for 32 slots.
    size: 400
    packed: true
    since: 3
    basis: docs
    fields:
      <<: *heap_report
      heap_by_slot: {offset: 72, type: u64, count: 33, doc: Bytes a slot. The last holds unowned memory.}
      frame_base: {offset: 336, type: u64, doc: Physical address of slot 0's frame.}
      frame_size: {offset: 344, type: u64}
      frame_virt: {offset: 352, type: u64}
      slots: {offset: 360, type: u64, doc: Scheduler slots.}
      slot_task: {offset: 368, type: u8, count: 32, doc: "The task in each slot, or `free_slot`."}

  NetConfig:
    doc: The machine's network settings. An unset field is zero.
    size: 30
    packed: true
    since: 3
    basis: docs
    fields:
      ip: {offset: 0, type: u8, count: 4}
      netmask: {offset: 4, type: u8, count: 4}
      gateway: {offset: 8, type: u8, count: 4}
      dns: {offset: 12, type: u8, count: 4}
      mac: {offset: 16, type: u8, count: 6, doc: Read only.}
      gateway_mac: {offset: 22, type: u8, count: 6}
      source: {offset: 28, type: NetSource}
      reserved: {offset: 29, type: u8}

  AudioWrite:
    doc: PCM to queue.
    size: 16
    since: 3
    basis: docs
    fields:
      buffer: {offset: 0, type: u64, doc: An address.}
      length: {offset: 8, type: u64, doc: Bytes.}

  FsStat:
    doc: The size and kind of a volume.
    size: 24
    packed: true
    since: 3
    basis: docs
    fields:
      total_bytes: {offset: 0, type: u64}
      free_bytes: {offset: 8, type: u64, doc: 0 on a read-only mount.}
      fs_type: {offset: 16, type: FsType}
      format: {offset: 17, type: FsFormat}
      reserved: {offset: 18, type: u8, count: 6}

  TunnelRoute:
    doc: A network that is reached through the tunnel.
    size: 8
    since: 3
    basis: docs
    fields:
      network: {offset: 0, type: u8, count: 4, doc: Host bits must be clear.}
      prefix: {offset: 4, type: u8, doc: 0 to 32.}
      reserved: {offset: 5, type: u8, count: 3, doc: Must be zero.}

  TunnelConfig:
    doc: The address and routes of the tunnel.
    size: 140
    since: 3
    basis: docs
    fields:
      local: {offset: 0, type: u8, count: 4, doc: "The first octet is 1 to 223, but not 127."}
      port: {offset: 4, type: u16, doc: "The UDP port; not 0."}
      mtu: {offset: 6, type: u16, doc: 576 to 1420.}
      count: {offset: 8, type: u8, doc: "Routes in use, 1 to 16."}
      reserved: {offset: 9, type: u8, count: 3, doc: Must be zero.}
      routes: {offset: 12, type: TunnelRoute, count: 16}

  TunnelProbe:
    doc: A claim on echo replies that come through the tunnel.
    size: 12
    since: 3
    basis: docs
    fields:
      target: {offset: 0, type: u8, count: 4, doc: "In: the host to ping."}
      local: {offset: 4, type: u8, count: 4, doc: "Out: the source address to use."}
      id: {offset: 8, type: u16, doc: "Out: the ICMP identifier to use."}
      reserved: {offset: 10, type: u16}

  NetStats:
    doc: The network card's totals since boot, without FCS, loopback, SLIP or inner tunnel frames.
    size: 40
    since: 3
    basis: docs
    fields:
      timestamp_ms: {offset: 0, type: u64, doc: On the clock of `ticks`.}
      rx_frames: {offset: 8, type: u64}
      rx_bytes: {offset: 16, type: u64}
      tx_frames: {offset: 24, type: u64}
      tx_bytes: {offset: 32, type: u64, doc: Padding included.}

  NetPortBinding:
    doc: A bound TCP port and its owner.
    size: 32
    since: 3
    basis: docs
    fields:
      port: {offset: 0, type: u16}
      reserved: {offset: 2, type: u8, count: 6}
      pid: {offset: 8, type: u64}
      name: {offset: 16, type: u8, count: 16, text: spaces}

  NetPortTable:
    doc: The driver and every bound port.
    size: 528
    since: 3
    basis: docs
    fields:
      driver_pid: {offset: 0, type: u64, doc: Or `no_driver`.}
      n_ports: {offset: 8, type: u8}
      reserved: {offset: 9, type: u8, count: 7}
      bindings: {offset: 16, type: NetPortBinding, count: 16, doc: Unused entries are zero.}

reserved:
  fat_read_entry: {number: 0x24, answers: not_implemented, doc: Would read a FAT entry.}
  fat_write_entry: {number: 0x25, answers: not_implemented, doc: Would write a FAT entry.}
  fat_insert_entry: {number: 0x26, answers: not_implemented, doc: Would insert a directory entry.}
  run_flat: {number: 0x29, answers: not_implemented, doc: Would start a flat binary.}

syscalls:
  # ---- System, input, time and heap ----

  exit:
    number: 0x00
    doc: Ends the calling program.
    since: 1
    basis: source
    args:
      - {reg: rsi, name: code, type: i32}
    returns: never
    notes:
      - No call reads the code back, and the video mode is not restored.
      - Level 1 keeps the program's heap blocks, keyboard entry, driver role and ports, and wakes the shell.

  sysinfo_read:
    number: 0x01
    doc: Reads the machine's identity.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, name: info, type: SysInfo, dir: out, zeroed: true, untouched: busy}
    errors:
      busy: The settings were locked. Ask again.
    trial: safe

  sysinfo_set_ip:
    number: 0x01
    doc: Sets the machine's address from `ip_addr`, and ignores the other fields.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, name: info, type: SysInfo, dir: in}
    errors:
      busy: The settings were locked. Level 1 reports success instead, so read the address back.
    trial: bad_pointer

  sysinfo_set_user:
    number: 0x01
    doc: Sets the user name from `system_user`, and ignores the other fields.
    since: 3
    basis: docs
    requires: level_3
    args:
      - {reg: rdi, value: 3}
      - {reg: rsi, name: info, type: SysInfo, dir: in}
    errors:
      busy: The settings were locked.
      invalid_input: The pointer is refused, or the name is not one word of 1 to 31 printable ASCII characters.
    trial: bad_pointer

  rtc_read:
    number: 0x02
    doc: Reads the real-time clock.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, name: time, type: Rtc, dir: out}
    notes:
      - On level 1 the on-screen clock can disturb a reading. Read until two agree.
    trial: safe

  rtc_write:
    number: 0x02
    doc: Would set the real-time clock. Level 1 reports success and does nothing.
    since: never
    basis: source
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, name: time, type: Rtc, dir: in}

  keyboard_subscribe:
    number: 0x03
    doc: Starts queueing scancodes for the caller.
    since: 1
    basis: source
    unsafe: >-
      Level 1 stores each scancode at the mailbox's address, if the byte there is 0, in whichever program is running.
      Pass a byte of shared memory that is never 0, and unsubscribe before exit.
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, name: mailbox, type: u8, dir: inout, retained: true}
    notes:
      - The machine has five entries. Level 1 reports success when all are taken, and takes another on each call.
    trial: bad_pointer

  keyboard_unsubscribe:
    number: 0x03
    doc: Stops queueing scancodes for the caller.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, name: mailbox, type: u8, dir: inout, doc: "Must be valid, but is not accessed."}
    trial: bad_pointer

  keyboard_read:
    number: 0x03
    doc: Takes queued PS/2 set 1 scancodes, without blocking.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 3}
      - {reg: rsi, name: scancodes, type: u8, dir: out, count: 16, zeroed: true}
    returns: {until_zero: scancodes}
    notes:
      - Bit 7 marks a release, and 0xe0 precedes an extended key.
      - The queue holds 255 bytes and drops the newest. Other subscribers and the shell see every key too.
    trial: safe

  mouse_subscribe:
    number: 0x03
    doc: Starts queueing mouse packets for the caller.
    since: 2
    basis: docs
    requires: level_2
    args:
      - {reg: rdi, value: 4}
    notes:
      - It fails with an undocumented code when all five entries are taken.

  mouse_read:
    number: 0x03
    doc: Takes queued mouse packets, without blocking.
    since: 2
    basis: docs
    requires: level_2
    args:
      - {reg: rdi, value: 5}
      - {reg: rsi, name: packets, type: MousePacket, dir: out, count: 5}
    returns: {bytes_of: packets}
    notes:
      - The queue holds 64 packets and drops the newest.
    trial: safe

  mouse_unsubscribe:
    number: 0x03
    doc: Stops queueing mouse packets for the caller.
    since: 2
    basis: docs
    requires: level_2
    args:
      - {reg: rdi, value: 6}

  ticks:
    number: 0x04
    doc: Gives the milliseconds since boot, in steps of 10 on level 1 and of 1 later.
    since: 1
    basis: source
    returns: {type: u64}
    trial: safe

  sleep:
    number: 0x05
    doc: Asks to pause the caller. The pause can end early, so loop on `ticks`.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: milliseconds, type: u64, doc: Rounded up to ticks. 0 does not yield.}
    returns: nothing
    notes:
      - Level 1 returns at once and pauses the caller at the next tick. A second call replaces the deadline.
      - An arriving frame or message ends the pause.
    trial: {milliseconds: 0}

  malloc:
    number: 0x0a
    doc: Allocates a zeroed, 8-byte aligned block on the kernel's heap.
    since: 1
    basis: source
    args:
      - &block_size
        {reg: rdi, name: size, type: u64, range: 1..0x40000000, doc: A size near 2^64 would damage level 1's heap.}
    returns: {type: address, failure: 0}
    errors:
      failed: No free block is large enough. Levels 1 and 2 have 4 MiB in all.
    notes:
      - Other calls accept the block only with `heap_pointers`. Level 1 does not free it at exit.
    trial: {size: 0}

  realloc:
    number: 0x0b
    doc: Resizes a block, perhaps moving it. Growth in place is not zeroed.
    since: 1
    basis: source
    unsafe: The kernel does not check that the address is a live block of the caller's.
    args:
      - {reg: rdi, name: block, type: address, doc: Null allocates.}
      - {<<: *block_size, reg: rsi, doc: "The kernel takes 0 to mean `free`, and answers as if it had failed."}
    returns: {type: address, failure: 0}
    errors:
      failed: No free block is large enough. The old one stays valid.
    trial: {block: 0, size: 0}

  free:
    number: 0x0f
    doc: Frees a block. An address outside the heap is ignored.
    since: 1
    basis: source
    unsafe: The kernel does not check that the address is a live block of the caller's.
    args:
      - {reg: rdi, name: block, type: address}
    returns: nothing
    trial: {block: 0}

  # ---- Console, video and speaker ----

  print:
    number: 0x10
    doc: Writes to the text screen, in code page 437.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: text, type: char, dir: in, count: length, stops_at_nul: true}
      - {reg: rsi, name: length, type: u64}
    notes:
      - On level 1 LF starts a line, BS and CR erase a cell, and every other byte is a glyph.
      - Level 3 interprets the ANSI colour escapes 0, 1, 22, 30 to 37, 39 to 47, 49, 90 to 97 and 100 to 107.
    trial: bad_pointer

  clear_screen:
    number: 0x11
    doc: Clears the text screen.
    since: 1
    basis: source
    args: &both_zero
      - {reg: rdi, value: 0}
      - {reg: rsi, value: 0}

  write_pixel:
    number: 0x12
    doc: Sets a pixel of a 32 bpp framebuffer. Off screen it does nothing.
    since: 1
    basis: source
    args:
      - {reg: rdi, bits: 16..31, name: x, type: u16}
      - {reg: rdi, bits: 0..15, name: y, type: u16}
      - {reg: rsi, name: colour, type: u32, doc: As 0x00RRGGBB.}
    returns: nothing
    trial: {x: 0xffff, y: 0xffff, colour: 0}

  write_vga:
    number: 0x13
    doc: Draws a 320x200 indexed image, unscaled, at the top left of a 32 bpp framebuffer.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: pixels, type: u8, dir: in, count: 64000}
      - {reg: rsi, name: palette, type: u8, dir: in, count: 768, optional: true, verify: true, doc: "As R, G, B."}
    notes:
      - It has nothing to do with mode 13h, does not clip, and scribbles on the text screen after a text boot.
      - >-
        The default palette has the 16 CGA colours, a 6x6x6 cube in steps of 51 with blue varying fastest, and 24 greys
        from 8 in steps of 10. Level 1 also uses it when it refuses the palette's address.
    trial: bad_pointer

  map_vram:
    number: 0x14
    doc: Maps 64 KiB of VGA memory for good, and gives its address.
    since: 1
    basis: source
    args:
      - {reg: rsi, name: address, type: u64, dir: out}
    notes:
      - On level 1 each program that calls it uses up a page table that is never returned.
    trial: bad_pointer

  set_video_mode:
    number: 0x15
    doc: Switches the VGA mode of the whole machine. The mode outlives the program.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: mode, type: VideoMode}
    errors:
      invalid_input: The mode is unknown.
    notes:
      - Text mode also clears the screen and restores the font and palette.
      - After a graphics boot it succeeds, and the display does not change.
    trial: {mode: 0xee}

  fb_info:
    number: 0x16
    doc: Describes the framebuffer.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: info, type: FbInfo, dir: out}
    errors:
      no_framebuffer: The boot loader gave none.
    notes:
      - After a text boot it describes the text buffer, as 80x25 at 16 bpp. Require 32 bpp before drawing.
    trial: safe

  blit_full:
    number: 0x17
    doc: Copies a screen-sized image to a 32 bpp framebuffer.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: pixels, type: u32, dir: in, count: fb_info.width * fb_info.height}
      - {reg: rsi, value: 0}
    notes:
      - At 1024x768 the image takes 3 MiB, so it has to be on the kernel's heap, which level 1 refuses.
    trial: bad_pointer

  blit_scaled:
    number: 0x17
    doc: Stretches an image over a 32 bpp framebuffer, by nearest neighbour.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: pixels, type: u32, dir: in, count: width * height}
      - &packed_width {reg: rsi, bits: 16..31, name: width, type: u16, range: 1..65535}
      - &packed_height {reg: rsi, bits: 0..15, name: height, type: u16, range: 1..65535}
    trial: bad_pointer

  kernel_font:
    number: 0x18
    doc: Copies as much of the console font as fits, and gives the height of a glyph.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: font, type: u8, dir: out, count: capacity}
      - {reg: rsi, name: capacity, type: u64, range: 1..0x100000}
    returns: {type: u8, max: 64}
    notes:
      - A glyph has one byte a row, with its left pixel in bit 7. Level 1 has 256 of 8x16, then a Unicode table.
    trial: {capacity: 4096}

  blit_indexed_available:
    number: 0x19
    doc: Tells whether there is an RGB framebuffer for `blit_indexed`.
    since: 3
    basis: docs
    args: *both_zero
    returns: {type: bool, inverted: true}
    trial: safe

  blit_indexed_has_transactions:
    number: 0x19
    doc: Tells whether `blit_indexed_begin` works. Ask `blit_indexed_available` first.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 0}
      - {reg: rsi, value: 4}
    returns: {type: bool}
    notes:
      - Without a framebuffer the answer is yes as well.
    trial: safe

  blit_indexed:
    number: 0x19
    doc: Draws rows of an indexed image, centred and scaled by a whole factor, at 16, 24 or 32 bpp.
    since: 3
    basis: docs
    args:
      - &indexed_frame
        reg: rdi
        name: frame
        type: IndexedFrame
        carries:
          - {name: pixels, type: u8, dir: in, count: width * height}
          - {name: palette, type: u8, dir: in, count: 768}
          - {name: width, type: u32}
          - {name: height, type: u32}
          - {name: first_row, type: u32}
          - {name: rows, type: u32, doc: What happens to rows past `height` is not documented.}
      - {reg: rsi, value: 0}
    errors: &indexed_errors
      no_framebuffer: There is no RGB framebuffer.
      invalid_input: The image is larger than the screen, or a pointer is refused.
    trial: bad_pointer

  blit_indexed_clear:
    number: 0x19
    doc: Clears the screen, then draws as `blit_indexed` does.
    since: 3
    basis: docs
    args:
      - *indexed_frame
      - {reg: rsi, value: 1}
    errors: *indexed_errors

  blit_indexed_begin:
    number: 0x19
    doc: Claims the screen for one frame. The claim also ends at exit.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 0}
      - {reg: rsi, value: 2}
    errors:
      busy: Another program is presenting.

  blit_indexed_publish:
    number: 0x19
    doc: Ends the claim, and offers the whole image as the snapshot for `capture_rgb24`.
    since: 3
    basis: docs
    args:
      - *indexed_frame
      - {reg: rsi, value: 3}
    errors: *indexed_errors
    notes:
      - It needs `blit_indexed_begin`. Success does not prove that a new snapshot was made.

  blit_indexed_end:
    number: 0x19
    doc: Ends the claim without a snapshot.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 0}
      - {reg: rsi, value: 3}

  play_freq:
    number: 0x1a
    doc: Sounds the speaker, and blocks meanwhile.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: hertz, type: u32, range: 20..20000}
      - {reg: rsi, name: milliseconds, type: u32, range: 0..57266, doc: More overflows level 1's counter.}
    errors:
      invalid_input: The frequency is out of range.
    notes:
      - Level 1 times the tone with a spin, so its length depends on the CPU.
    trial: {hertz: 0, milliseconds: 0}

  play_midi:
    number: 0x1b
    doc: Plays a Standard MIDI File on the speaker, and blocks meanwhile.
    since: 1
    basis: source
    unsafe: On levels 1 and 2 a file above 4096 bytes can hang the caller. A malformed one can panic level 1.
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, name: path, type: cstr, max: 63}
    errors:
      file_not_found: There is no such file.
      filesystem_error: The floppy is unreadable or, on level 1, the file is not MIDI.
      invalid_input: The pointer is refused or, from level 2, the file is not MIDI or too large.
    notes:
      - Level 1 plays 256 notes of a format 0 file in the floppy's root or the working directory.
    trial: bad_pointer

  capture_fb:
    number: 0x1c
    doc: Copies a 32 bpp framebuffer.
    since: 3
    basis: docs
    args:
      - {reg: rdi, name: pixels, type: u32, dir: out, count: fb_info.width * fb_info.height}
    errors: &capture_errors
      no_framebuffer: There is none.
      busy: The screen changed meanwhile. Discard the buffer and try again.
    trial: bad_pointer

  capture_rgb24:
    number: 0x1d
    doc: Captures the screen at a given size, as R, G, B. A published snapshot serves 640x480.
    since: 3
    basis: docs
    args:
      - &rgb24_pixels {reg: rdi, name: pixels, type: u8, dir: out, count: width * height * 3}
      - *packed_width
      - *packed_height
      - {reg: rsi, bits: 63, value: 0}
    errors: *capture_errors
    trial: {width: 4, height: 4}

  capture_rgb24_if_changed:
    number: 0x1d
    doc: Captures as `capture_rgb24` does, unless the caller already holds the snapshot.
    since: 3
    basis: docs
    requires: level_3
    args:
      - *rgb24_pixels
      - *packed_width
      - *packed_height
      - {reg: rsi, bits: 63, value: 1}
      - {reg: rcx, name: info, type: FbCaptureInfo, dir: inout}
    errors:
      <<: *capture_errors
      unchanged: The snapshot is the one in `frame_id`. No pixels were written.
    trial: {width: 4, height: 4}

  stop_speaker:
    number: 0x1f
    doc: Silences the speaker.
    since: 1
    basis: source
    args: *both_zero

  # ---- Files and programs ----

  read_file:
    number: 0x20
    doc: Reads a whole file. It is the only way to read one on level 1.
    since: 1
    basis: source
    unsafe: >-
      The call takes no capacity. The buffer must hold the file's size from `list_dir`, rounded up to 512,
      and the file must not grow in between.
    args:
      - &path {reg: rdi, name: path, type: cstr, max: 63}
      - {reg: rsi, name: buffer, type: byte, dir: out, count: unknown}
    errors:
      file_not_found: There is no such file, or it is a FAT directory.
      invalid_input: A pointer is refused, or the path is a directory on the CD.
      <<: &unreadable {filesystem_error: The medium is missing or unreadable.}
    notes:
      - &no_subdirectories Level 1 reaches a file in a FAT subdirectory only through `chdir`.
      - Level 1 mixes up two programs' reads of the floppy, and reports success.
      - On every level a FAT name is cut to 8.3 silently. Only /mnt/fat/NAME.EXT means the same on all of them.
    trial: bad_pointer

  write_file:
    number: 0x21
    doc: Replaces a file with exactly 512 bytes.
    since: 1
    basis: source
    args:
      - *path
      - {reg: rsi, name: sector, type: byte, dir: in, count: 512}
    errors:
      <<: [*unreadable, &read_only {invalid_input: "A pointer is refused, or the mount is read-only."}]
      file_not_found: The directory does not exist (from level 2).
    notes:
      - The old data is freed first. On a full floppy level 1 allocates clusters past the end of the disk.
      - >-
        Level 1 searches only a directory's first 16 slots, replaces a directory of that name, puts a slash into the
        name instead of entering a subdirectory, and reports success when the disk or directory is full.
    trial: bad_pointer

  rename:
    number: 0x22
    doc: Renames a file within its directory.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: old_path, type: cstr, max: 63}
      - {reg: rsi, name: new_name, type: cstr, max: 63, doc: Cut to 8.3.}
    errors: &change_errors
      <<: [*unreadable, *read_only]
      file_not_found: There is no such file.
    notes:
      - Level 1 renames the first entry with the same 8-byte base, and allows two entries of one name.
      - *no_subdirectories
      - Level 3 refuses an existing target and a move to another directory, with undocumented codes.
    trial: bad_pointer

  delete_file:
    number: 0x23
    doc: Deletes a file.
    since: 1
    basis: source
    args:
      - *path
      - {reg: rsi, value: 0}
    errors: *change_errors
    notes:
      - Level 1 deletes the first entry with the same 8-byte base, even a full directory, and never frees its clusters.
      - *no_subdirectories
    trial: bad_pointer

  delete_dir:
    number: 0x23
    doc: Deletes an empty directory.
    since: 2
    basis: docs
    requires: level_2
    args:
      - *path
      - {reg: rsi, value: 1}
    errors:
      <<: *change_errors
      file_not_found: It is missing, not a directory, or not empty.
    trial: bad_pointer

  mkdir:
    number: 0x27
    doc: Creates a directory.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: parent, type: cstr, max: 63, doc: Level 1 takes an empty one for the working directory.}
      - {reg: rsi, name: name, type: cstr, max: 12, doc: Cut to 8.3.}
    errors:
      <<: *unreadable
      file_not_found: The parent does not exist.
      invalid_input: A pointer is refused, or the parent is a file or read-only.
    notes:
      - Level 1 creates duplicates, and reports success on a full disk.
    trial: bad_pointer

  list_dir_cluster:
    number: 0x28
    doc: Lists the first 32 entries of a FAT directory, given its cluster.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: cluster, type: u16, doc: 0 is the root. Level 1 does not check it.}
      - {reg: rsi, name: entries, type: FatEntry, dir: out, count: 32, checked: false}
    returns: {until_zero: entries}
    errors:
      <<: *unreadable
      invalid_input: The pointer is refused (from level 2).
      file_not_found: The working directory is not on a FAT volume (level 3).
    notes:
      - Dot entries are included. Deleted, label and long-name entries are not.
    trial: {cluster: 0}

  run_elf:
    number: 0x2a
    doc: Starts a program in the background, and gives its PID.
    since: 1
    basis: source
    unsafe: >-
      Level 1 first copies the file into the caller's memory, at 0x640000 or above, and panics if it is not an ELF file.
    args:
      - {reg: rdi, name: name, type: cstr, max: 63, verify: true, doc: "Up to 12 bytes; on level 3 also an absolute path."}
      - {reg: rsi, name: command_line, type: cstr, max: 128, verify: true, optional: true, doc: "Split at spaces into argv."}
    returns: {type: u64, failure: 0}
    errors:
      failed: The file is missing or cannot be loaded, or no slot is free.
      invalid_input: A pointer is refused.
    notes:
      - Level 1 passes on 8 words at most, and leaves argc stale if the command line is empty or all spaces.
      - On level 1 the 11th launch since boot overwrites the first program, and the 22nd at the latest panics.

  fsck:
    number: 0x2b
    doc: Checks the floppy and repairs nothing. It may print.
    since: 1
    basis: source
    args:
      - {reg: rsi, name: report, type: FsckReport, dir: out}
    trial: safe

  list_mounts:
    number: 0x2c
    doc: Lists the mounts.
    since: 1
    basis: source
    args:
      - {reg: rsi, name: mounts, type: MountInfo, dir: out, count: 8}
    returns: {count_of: mounts, failure: 0}
    errors:
      failed: The table was locked. Ask again.
      invalid_input: The pointer is refused.
    trial: safe

  list_dir:
    number: 0x2d
    doc: Lists the first 64 entries of a directory.
    since: 1
    basis: source
    args:
      - *path
      - {reg: rsi, name: entries, type: VfsDirEntry, dir: out, count: 64}
    returns: {count_of: entries, failure: all_ones}
    errors:
      failed: The directory is missing or unreadable, or a pointer is refused.
    notes:
      - FAT names are upper case and include the dot entries. CD names are lower case.
      - Level 1 sees 16 slots of a FAT subdirectory, drops a directory's extension, and takes / for the working directory.
    trial: {path: /mnt/fat}

  chdir:
    number: 0x2e
    doc: Changes the working directory of the whole machine.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: path, type: cstr, max: 32, doc: The kernel stores 32 bytes of it.}
    errors:
      <<: *unreadable
      file_not_found: There is no such directory, or the path is a file on the CD.
      invalid_input: The pointer is refused, or the path is a FAT file.
    notes:
      - Level 1 stores the path as given, does not move for /, and reports success when the settings are locked.
    trial: bad_pointer

  list_tasks:
    number: 0x2f
    doc: Lists the scheduler's tasks. `max_tasks` entries hold them all.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: tasks, type: TaskInfo, dir: out, count: capacity, measured: true}
      - {reg: rsi, name: capacity, type: u64, range: 1..32, doc: The kernel takes 0 to mean 10.}
    returns: {count_of: tasks, failure: 0}
    errors:
      failed: The table was locked. Ask again.
      invalid_input: The pointer is refused.
    trial: {capacity: 2}

  # ---- Ports, serial line and network ----

  port_write:
    number: 0x30
    doc: Writes one byte to any I/O port.
    since: 1
    basis: source
    args:
      - &port {reg: rdi, name: port, type: u16, dir: in, checked: false}
      - &byte_in_u32 {reg: rsi, name: value, type: u32, dir: in, checked: false, doc: Only the low byte is sent.}
    returns: nothing

  port_read:
    number: 0x31
    doc: Reads 32 bits from an I/O port, and so also from the next three byte-wide registers.
    since: 1
    basis: source
    args:
      - *port
      - {reg: rsi, name: value, type: u32, dir: out}
    notes:
      - Port 0x60 loses four queued bytes to it, and port 0x3fd aborts QEMU 7.2.

  serial_init:
    number: 0x32
    doc: Sets COM1 to 38400 baud, 8N1, and empties its FIFOs.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, value: 0}

  serial_read:
    number: 0x32
    doc: Takes a byte from COM1, without blocking.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, name: value, type: u32, dir: out}
    errors:
      invalid_input: No byte is waiting, or the pointer is refused.
    trial: bad_pointer

  serial_write:
    number: 0x32
    doc: Sends a byte on COM1, once the UART is free.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 3}
      - {<<: *byte_in_u32, checked: true}
    trial: bad_pointer

  new_packet_ipv4:
    number: 0x33
    doc: Rewrites an `Ipv4Header` and its payload into a reply, with the addresses swapped and options dropped.
    since: 1
    basis: source
    unsafe: It reads a header's length past the packet. From a total length of 1481 it overruns level 1's kernel stack.
    args:
      - {reg: rdi, value: 1}
      - &packet {reg: rsi, name: packet, type: byte, dir: inout, count: unknown, min: 512}
    errors:
      invalid_input: The pointer is refused, or the total length is 1500 or more.

  new_packet_icmp:
    number: 0x33
    doc: Rewrites an `IcmpHeader` and its payload into a 64-byte echo reply.
    since: 1
    basis: source
    unsafe: Every call overruns level 1's kernel stack, and no fix is known.
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, name: packet, type: byte, dir: inout, count: 1500}

  new_packet_tcp:
    number: 0x33
    doc: Rewrites a `TcpPacketRequest` and its payload into a segment with a checksum.
    since: 1
    basis: source
    unsafe: It trusts the request's length. Above 1370 it overruns level 1's kernel stack.
    args:
      - {reg: rdi, value: 3}
      - *packet

  send_slip:
    number: 0x34
    doc: Sends an IPv4 packet over COM1 as SLIP. Received bytes come from `serial_read`.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 1}
      - reg: rsi
        name: packet
        type: byte
        dir: in
        max: 2047
        doc: A longer one could exceed the 4096 encoded bytes that level 1 sends.
        framing:
          - {length: {offset: 2, type: u16be}}
    trial: bad_pointer

  send_ethernet:
    number: 0x34
    doc: Sends an IPv4 or ARP frame, given without its FCS.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 4}
      - reg: rsi
        name: frame
        type: byte
        dir: in
        max: 1514
        framing:
          - {tag: {offset: 12, type: u16be}, is: 0x0800, length: {offset: 16, type: u16be}, plus: 14}
          - {tag: {offset: 12, type: u16be}, is: 0x0806, plus: 42}
    errors:
      busy: The tunnel's queue is full (level 3).
    notes:
      - Errors of the card are not reported.
      - An IPv4 frame from an address to itself loops back. Level 3 also loops 127.0.0.0/8 and its own address.
    trial: bad_pointer

  receive_poll:
    number: 0x35
    doc: Takes a queued frame or message, without blocking. The result is empty if there is none.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 0}
      - &frame {reg: rsi, name: frame, type: byte, dir: out, count: 2048, verify: true}
    returns: {count_of: frame}
    notes:
      - Frames from an RTL8139 include the FCS, so take a packet's length from its IP header.
      - Level 1 has one buffer for the whole machine, so a late reader gets the newest frame with an older length.
    trial: safe

  receive_wait:
    number: 0x35
    doc: As `receive_poll`, but an empty result also pauses the caller until something arrives. Call it again then.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 1}
      - *frame
    returns: {count_of: frame}
    notes:
      - There is no time-out. Level 1 returns at once and freezes the caller at the next tick, wherever it then is.

  send_message:
    number: 0x36
    doc: Queues a message for a scheduler slot, and wakes its task.
    since: 1
    basis: source
    unsafe: The receiver gets 512 bytes of unrelated memory instead of the payload. Level 1 also revives a crashed task.
    args:
      - {reg: rdi, name: slot, type: u64, doc: Not a PID.}
      - {reg: rsi, name: payload, type: byte, dir: in, count: 512}
    notes:
      - It reports success even if nothing was queued.

  net_register:
    number: 0x37
    doc: Becomes the network driver, which receives every frame that no bound port claims.
    since: 1
    basis: source
    args:
      - {reg: rdi, value: 0}
    errors:
      not_implemented: There is no network card (level 3).
    notes:
      - It succeeds without effect if there is a driver. Ask `net_status` first.
      - Level 1 never returns without an RTL8139, and keeps the role with the slot after exit.

  net_bind_port:
    number: 0x37
    doc: Receives the TCP frames for a port.
    since: 1
    basis: source
    args:
      - &tcp_port {reg: rdi, name: port, type: u16, range: 1..65535}
      - {reg: rsi, value: 0}
    errors:
      busy: Another program owns the port, or the table is full (level 3).
    notes:
      - Levels 1 and 2 take the port from its owner, and overwrite the first binding when the table is full.

  net_unbind_port:
    number: 0x37
    doc: Releases a port. An older kernel would bind it instead.
    since: 3
    basis: docs
    requires: level_3
    args:
      - *tcp_port
      - {reg: rsi, value: 1}
    errors:
      busy: Another program owns the port.

  net_status:
    number: 0x38
    doc: Reports the machine's addresses, and whether there is a driver.
    since: 1
    basis: source
    args:
      - {reg: rdi, name: status, type: NetStatus, dir: out, zeroed: true}
    notes:
      - Level 1 leaves `mac` and `ip` zero when the settings are locked.
    trial: safe

  # ---- Added in level 2 ----

  read_file_at:
    number: 0x39
    doc: Reads part of a file. The result is empty at or past the end.
    since: 2
    basis: docs
    requires: ranged_read
    args:
      - *path
      - reg: rsi
        name: range
        type: FileRange
        carries:
          - {name: buffer, type: byte, dir: out, count: length}
          - {name: offset, type: u64}
          - {name: length, type: u64}
    returns: {count_of: buffer, failure: all_ones}
    errors:
      failed: The file is missing, a directory or unreadable, or a pointer is refused.
    notes:
      - Each call walks the FAT chain from its start, so read in large pieces.
    trial: {path: /mnt/fat/ABICHECK.ELF, offset: 0, length: 100}

  write_file_at:
    number: 0x3a
    doc: Writes part of a file, creating or extending it, and gives the bytes written. Fewer mean a full disk.
    since: 2
    basis: docs
    requires: ranged_write
    args:
      - *path
      - reg: rsi
        name: range
        type: FileRange
        carries:
          - {name: buffer, type: byte, dir: in, count: length}
          - {name: offset, type: u64}
          - {name: length, type: u64}
    returns: {count_of: buffer, failure: all_ones}
    errors:
      failed: The directory is missing, the mount is read-only, or a pointer is refused.
    notes:
      - It fills a gap with zeros and never truncates. What an empty buffer does is not documented.
    trial: bad_pointer

  kill:
    number: 0x3b
    doc: Ends any process, kernel tasks included.
    since: 2
    basis: docs
    args:
      - {reg: rdi, name: pid, type: u64}
    errors:
      file_not_found: No live process has this PID.

  mem_info:
    number: 0x3c
    doc: Reports on memory, for the first 16 slots.
    since: 2
    basis: docs
    args:
      - {reg: rdi, name: info, type: MemInfo, dir: out}
      - {reg: rsi, value: 0}
    errors: &locked
      busy: A lock was held. Ask again.
    trial: safe

  # ---- Added in level 3 ----

  mem_info2:
    number: 0x3c
    doc: Reports on memory, for 32 slots. Level 2 would answer with a `MemInfo`.
    since: 3
    basis: docs
    requires: level_3
    args:
      - {reg: rdi, name: info, type: MemInfo2, dir: out}
      - {reg: rsi, value: 2}
    errors: *locked
    trial: safe

  net_config_read:
    number: 0x3d
    doc: Reads the network settings.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, name: config, type: NetConfig, dir: out}
    errors: *locked
    trial: safe

  net_config_set:
    number: 0x3d
    doc: Stores the network settings.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, name: config, type: NetConfig, dir: in}
    errors:
      <<: *locked
      invalid_input: The pointer is refused, or the caller is not the driver.
    trial: bad_pointer

  power_restart:
    number: 0x3e
    doc: Restarts the machine.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 1}
    returns: only_on_error

  power_off:
    number: 0x3e
    doc: Turns the machine off.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 2}
    returns: only_on_error

  # Any call of 0x3f starts the hardware, so it has no probe of its own: it came before `fs_stat`.
  audio_open:
    number: 0x3f
    doc: Opens the machine's one PCM stream, taking it from any owner.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, name: rate, type: SampleRate}
    errors:
      not_implemented: There is no audio controller.
      invalid_input: The rate is not supported.

  audio_write:
    number: 0x3f
    doc: Queues signed 16-bit samples, left then right, without blocking, and gives the bytes taken.
    since: 3
    basis: docs
    requires: fs_stat
    args:
      - {reg: rdi, value: 2}
      - reg: rsi
        name: request
        type: AudioWrite
        carries:
          - {name: buffer, type: byte, dir: in, count: length}
          - {name: length, type: u64}
    returns: {count_of: buffer, failure: all_ones}
    errors:
      failed: A pointer is refused.
    notes:
      - It takes nothing when the ring is full or the stream is not open.

  audio_queued:
    number: 0x3f
    doc: Gives the bytes not yet played. An underrun plays silence.
    since: 3
    basis: docs
    requires: fs_stat
    args:
      - {reg: rdi, value: 3}
    returns: {type: u64}

  audio_close:
    number: 0x3f
    doc: Closes the stream, if the caller opened it.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 4}

  audio_pause:
    number: 0x3f
    doc: Pauses the stream, and keeps what is queued.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 5}

  audio_resume:
    number: 0x3f
    doc: Resumes the stream.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 6}

  fs_stat:
    number: 0x40
    doc: Describes the volume that holds a path. / and /mnt give zeros.
    since: 3
    basis: docs
    args:
      - *path
      - {reg: rsi, name: stat, type: FsStat, dir: out}
    errors:
      <<: *unreadable
      file_not_found: The path is on no mount.
    trial: {path: /mnt/fat}

  command_line:
    number: 0x41
    doc: Gives a process's command line, with its name. A kernel task has none.
    since: 3
    basis: docs
    args:
      - {reg: rdi, name: pid, type: u64}
      - {reg: rsi, name: text, type: char, dir: out, count: 128}
    returns: {count_of: text}
    errors:
      <<: *locked
      file_not_found: No live process has this PID.
    trial: {pid: 0}

  desktop_relaunch_request:
    number: 0x42
    doc: Asks the supervised desktop to relaunch itself.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 0}
      - {reg: rsi, name: pid, type: u64, doc: The desktop's.}
    errors:
      <<: *locked
      not_implemented: That process is not a supervised desktop.
      invalid_input: The request is refused.
      file_not_found: No live process has this PID.

  desktop_relaunch_poll:
    number: 0x42
    doc: Tells the desktop whether a relaunch is pending. It then exits with `relaunch_exit_code`.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, value: 0}
    returns: {type: bool}
    errors: &desktop_only
      <<: *locked
      not_implemented: The caller is not the supervised desktop.
    trial: safe

  desktop_relaunch_register:
    number: 0x42
    doc: Announces that the desktop can relaunch.
    since: 3
    basis: docs
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, value: 0}
    errors: *desktop_only

  heap_contains:
    number: 0x43
    doc: Tells whether a range lies in one heap region, whether or not it is allocated.
    since: 3
    basis: docs
    args:
      - {reg: rdi, name: start, type: address}
      - {reg: rsi, name: length, type: u64, doc: 0 is never inside.}
    returns: {type: bool}
    trial: {start: 0x00c00000, length: 1}

  tunnel_query:
    number: 0x44
    doc: Succeeds if the kernel has this revision of the tunnel. The one before answers 0x52325747.
    since: 3
    basis: source
    args:
      - {reg: rdi, value: 0}
      - {reg: rsi, value: 0}
      - &no_length {reg: rcx, value: 0}
    returns: {magic: 0x52325748}
    trial: safe

  tunnel_attach:
    number: 0x44
    doc: Becomes the tunnel's owner, or changes its settings.
    since: 3
    basis: source
    requires: tunnel
    args:
      - {reg: rdi, value: 1}
      - {reg: rsi, name: config, type: TunnelConfig, dir: in}
      - *no_length
    errors:
      busy: Another program owns the tunnel, or the settings are invalid.
    trial: bad_pointer

  tunnel_detach:
    number: 0x44
    doc: Gives the tunnel up, as exit also does.
    since: 3
    basis: source
    requires: tunnel
    args:
      - {reg: rdi, value: 2}
      - {reg: rsi, value: 0}
      - *no_length
    errors:
      busy: Another program owns the tunnel.

  tunnel_inject:
    number: 0x44
    doc: Delivers an Ethernet frame that came through the tunnel.
    since: 3
    basis: source
    requires: tunnel
    args:
      - {reg: rdi, value: 3}
      - {reg: rsi, name: frame, type: byte, dir: in, count: length}
      - {reg: rcx, name: length, type: u64, range: 34..1434}
    errors:
      busy: >-
        The caller is not the owner, or the frame is not unfragmented TCP or ICMP, within the MTU, from a routed
        address to the tunnel's own.
    notes:
      - ICMP that no probe awaits is dropped, and the call succeeds.
    trial: bad_pointer

  tunnel_claim_probe:
    number: 0x44
    doc: Claims the echo replies from one host behind the tunnel.
    since: 3
    basis: source
    requires: tunnel
    args:
      - {reg: rdi, value: 4}
      - {reg: rsi, name: probe, type: TunnelProbe, dir: inout}
      - *no_length
    errors:
      busy: There is no tunnel, the caller owns it, the target is not routed through it, or the probe is taken.
    trial: bad_pointer

  tunnel_release_probe:
    number: 0x44
    doc: Releases the claim of `tunnel_claim_probe`.
    since: 3
    basis: source
    requires: tunnel
    args:
      - {reg: rdi, value: 5}
      - {reg: rsi, value: 0}
      - *no_length
    errors:
      busy: The caller does not hold the probe.

  net_stats:
    number: 0x45
    doc: Reads the network card's counters. It works without a card.
    since: 3
    basis: docs
    args:
      - {reg: rdi, name: stats, type: NetStats, dir: out}
    trial: safe

  net_ports:
    number: 0x46
    doc: Lists the driver and the bound ports, with whole PIDs.
    since: 3
    basis: docs
    args:
      - {reg: rdi, name: table, type: NetPortTable, dir: out}
    errors: *locked
    trial: safe
