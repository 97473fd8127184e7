structs:
  Range: {doc: D., size: 16, fields: {buffer: {offset: 0, type: u64}, length: {offset: 8, type: u64}}}
syscalls:
  too_many:
    number: 1
    doc: D.
    args:
      - {name: a, type: u8}
      - {name: b, type: u8}
      - {name: c, type: u8}
      #! error: more arguments than the 2 registers: rdi, rsi
  foreign_register: {number: 2, doc: D., args: [{reg: rdx, name: a, type: u8}]}
  #! error: 'rdx' is not an argument register: rdi, rsi
  overlapping:
    number: 3
    doc: D.
    args:
      - {reg: rdi, bits: 0..16, name: x, type: u16}
      #! note: the other one is here
      - {reg: rdi, bits: 16..31, name: y, type: u16}
      #! error: rdi bits 16..31 overlaps rdi bits 0..16
  backwards: {number: 4, doc: D., args: [{bits: 31..16, name: a, type: u16}]}
  #! error: bits run from the lowest to the highest, within 0..63
  fixed_too_wide: {number: 5, doc: D., args: [{bits: 0..1, value: 4}]}
  #! error: 4 does not fit rdi bits 0..1
  endless: {number: 6, doc: D., args: [{name: path, type: cstr}]}
  #! error: a cstr needs 'max': the longest that the kernel takes
  no_direction: {number: 7, doc: D., args: [{name: a, type: u8, count: 4}]}
  #! error: 'count' does not apply to a value; a pointer needs 'dir'
  struct_by_value: {number: 8, doc: D., args: [{name: a, type: Range}]}
  #! error: Range is passed by address; give it a 'dir'
  wrong_count:
    number: 9
    doc: D.
    args: [{name: a, type: byte, dir: in, count: lenght}, {name: length, type: u64}]
    #! error: unknown argument 'lenght'; did you mean 'length'?
  signed_count: {number: 10, doc: D., args: [{name: a, type: byte, dir: in, count: n}, {name: n, type: i32}]}
  #! error: 'n' cannot be a count: it is not an unsigned integer
  unknown_count: {number: 18, doc: D., args: [{name: a, type: byte, dir: in, count: n}, {name: n, type: size_t}]}
  #! error: unknown type 'size_t'; did you mean 'u64'?
  unbounded: {number: 11, doc: D., args: [{name: a, type: byte, dir: out, count: unknown}]}
  #! error: an unknown count needs 'unsafe' on the call
  kept: {number: 12, doc: D., args: [{name: a, type: u8, dir: inout, retained: true}]}
  #! error: a retained pointer needs 'unsafe' on the call
  request:
    number: 13
    doc: D.
    args:
      - name: range
        type: Range
        carries:
          - {name: bufer, type: byte, dir: out, count: 4}
          #! error: unknown field of Range 'bufer'; did you mean 'buffer'?
          - {name: length, type: u32}
          #! error: Range.length is not one u32
  asks_nonsense: {number: 14, doc: D., args: [{name: a, type: u8, dir: in, count: nop.width}]}
  #! error: a count can only ask a safe call that just fills in a struct, not 'nop'
  dead_case: {number: 17, doc: D., args: [{name: a, type: byte, dir: in, framing: [{plus: 1}, {plus: 2}]}]}
  #! error: a case without a 'tag' always applies, so it must be the last
  nop: {number: 15, doc: D.}
  untriable: {number: 16, doc: D., args: [{name: a, type: u8}], trial: safe}
  #! error: the trial needs a value for: a
