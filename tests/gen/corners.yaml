# Combinations that neither real spec has, and names that could shadow the generated code's own.

format: 1
name: corners
doc: Every corner of the format.
convention:
  {arch: x86_64, trap: syscall, number: rbx, args: [r8, rdx, r15], result: r12, clobbers: [r8, rbx, r9],
   error_sign: negative, missing_call: missing, bad_pointer: fault, scan: 0..9}
levels:
  0: {doc: D.}
  5: {doc: D., feature: five}
  9: {doc: D., feature: nine}
features:
  five: {doc: D., probe: {call: screen, answers: 0xffffffffffffffff}}
  nine: {doc: D., setup: {call: screen}, probe: {call: screen}}
regions:
  hidden: {start: 0, end: 0xffffffffffffffff, accepted: never, doc: D.}
errors:
  missing: {code: 1, doc: D.}
  fault: {code: 4095, doc: D.}
constants:
  lowest: {type: i64, value: -0x8000000000000000, doc: D.}
  highest: {type: u64, value: 0xffffffffffffffff, doc: D.}
enums:
  Signed: {doc: D., type: i64, values: {least: -0x8000000000000000, most: 0x7fffffffffffffff}}
  Bits: {doc: D., type: i8, flags: true, values: {top: -128, low: 1}}
  Wide: {doc: D., type: u64, flags: true, values: {top: 0x8000000000000000}}
structs:
  T: {doc: D., size: 16, fields: {value: {offset: 0, type: u8}, line: {offset: 8, type: u64be}}}
  Answer:
    doc: D.
    size: 57
    packed: true
    fields:
      length: {offset: 0, type: u8}
      inner: {offset: 1, type: T, count: 2}
      kinds: {offset: 33, type: Signed, count: 2}
      letter: {offset: 49, type: char}
      raw: {offset: 50, type: byte, count: 3}
      wide_length: {offset: 53, type: u16}
      text: {offset: 55, type: char, count: 2, text_length: wide_length}
  Screen: {doc: D., size: 2, fields: {width: {offset: 0, type: u16}}}
  Grown:
    doc: D.
    size: 12
    earlier_sizes: {0: 4, 5: 8}
    fields: {a: {offset: 0, type: u32}, b: {offset: 4, type: u32, since: 5}, c: {offset: 8, type: u32, since: 9}}
  Request:
    doc: D.
    size: 38
    packed: true
    fields:
      kind: {offset: 0, type: Bits}
      path: {offset: 1, type: u64}
      data: {offset: 9, type: u64}
      size: {offset: 17, type: u32}
      hint: {offset: 21, type: u64}
      spare: {offset: 29, type: u8}
      done: {offset: 30, type: u64}
syscalls:
  screen: {number: 0, doc: D., args: [{name: screen, type: Screen, dir: out}], trial: safe}
  shadows:
    number: 1
    doc: D.
    args: [{name: raw, type: i8, range: -5..5}, {name: detail, type: Signed}, {name: encode, type: Bits}]
    returns: {type: bool, inverted: true}
    trial: {raw: -5, detail: -1, encode: 1}
  request:
    number: 2
    doc: D.
    args:
      - name: abi
        type: Request
        carries:
          - {name: kind, type: Bits}
          - {name: path, type: cstr, max: 9, optional: true, verify: true}
          - {name: data, type: u16be, dir: inout, count: size, verify: true}
          - {name: size, type: u32}
          - {name: hint, type: address}
          - {name: done, type: u32, dir: out}
    returns: {bytes_of: data}
    trial: {kind: 1, path: 12, size: 2, hint: 0}
  two_outputs:
    number: 3
    doc: D.
    args:
      - {name: one, type: Answer, dir: out, zeroed: true, untouched: fault}
      - {name: two, type: Grown, dir: out, verify: true}
      - {name: three, type: u8, dir: in, optional: true}
    trial: safe
  packed:
    number: 4
    doc: D.
    args:
      - {reg: r8, bits: 0..2, name: small, type: u64}
      - {reg: r8, bits: 3..10, name: wide, type: Wide}
      - {reg: r8, bits: 62..63, value: 3}
      - {name: word, type: u32be, dir: in}
    returns: {type: Signed}
  shared_length:
    number: 5
    doc: D.
    args:
      - {name: from, type: char, dir: in, count: level}
      - {name: to, type: char, dir: out, count: level, zeroed: true}
      - {name: level, type: u8}
    returns: {count_of: to, failure: 7}
    errors: {failed: D.}
    trial: {level: 3}
  asks:
    number: 6
    doc: D.
    args:
      - {name: screen, type: T, dir: out, count: screen.width * screen.width * 2, verify: true}
      - {name: fixed, type: char, dir: in, count: 2 * 3}
      - {name: letter, type: char, dir: in}
    returns: {count_of: screen}
  records:
    number: 7
    doc: D.
    args: [{name: count, type: u16}, {name: records, type: Grown, dir: out, count: count, measured: true}]
    returns: {count_of: records}
    trial: {count: 2}
  framed:
    number: 8
    doc: D.
    args:
      - {name: a, type: byte, dir: in, framing: [{plus: 4}], verify: true}
      - {name: b, type: byte, dir: in, framing: [{tag: {offset: 0, type: u8}, is: 0, length: {offset: 1, type: u32}}, {plus: 9}]}
    returns: nothing
  checked_end: {number: 0xffffffffffffffff, doc: D., args: [{name: code, type: u8, range: 1..2}], returns: never}
  replace: {number: 9, doc: D., args: [{name: path, type: cstr, max: 1}], returns: only_on_error}
  kept:
    number: 10
    doc: D.
    since: 5
    requires: five
    unsafe: D.
    args: [{name: cell, type: u64, dir: in, retained: true}, {name: any, type: T, dir: in, count: unknown}]
    returns: {type: address}
  absent: {number: 11, doc: D., since: never, args: [{name: a, type: u8}], returns: {type: u8}}
  locals:
    number: 13
    doc: D.
    requires: five
    args:
      - {name: has_five, type: Grown, dir: out, optional: true, verify: true}
      - {name: result, type: u8, dir: out, count: screen.width}
      - {reg: r15, bits: 0..7, name: error_of, type: u8}
      - {reg: r15, bits: 8..15, name: accepts, type: u8}
    returns: {count_of: result}
  quiet: {number: 12, doc: D., args: [{name: value, type: i32, dir: out}], returns: nothing}
