levels:
  1: {doc: Old.}
  2: {doc: New., feature: newer}
features:
  newer: {doc: D., probe: {call: nop}}
syscalls:
  nop: {number: 0, doc: D.}
constants:
  wide: {type: u8, value: 256, doc: D.}
  #! error: 256 does not fit u8
  odd: {type: byte, value: 1, doc: D.}
  #! error: expected an integer type such as u32, not 'byte'
enums:
  Same:
    doc: D.
    type: u8
    values:
      one: 1
      #! note: the other one is here
      uno: 0x01
      #! error: 'one' and 'uno' both have the value 1
  Future: {doc: D., type: u8, since: 3, values: {a: 0}}
  #! error: there is no level 3; the spec has 1, 2
structs:
  Grown:
    doc: A field was added, and the size left alone.
    size: 20
    #! error: Grown is declared with 20 bytes, but its fields take 28
    packed: true
    fields:
      name: {offset: 0, type: u8, count: 20}
      rip: {offset: 20, type: u64}
  Overlap:
    doc: D.
    size: 4
    packed: true
    fields:
      first: {offset: 0, type: u32}
      #! note: first takes bytes 0 to 3
      second: {offset: 2, type: u16}
      #! error: Overlap.second at offset 2 overlaps first
  Misaligned:
    doc: D.
    size: 4
    fields:
      first: {offset: 0, type: u8}
      second: {offset: 1, type: u16}
      #! error: Misaligned.second at offset 1 is misaligned: u16 needs a multiple of 2, unless the struct is packed
  Hole:
    doc: D.
    size: 9
    fields:
      late: {offset: 8, type: u8}
      #! error: Hole.late is at offset 8, but the fields before it end at 0; give unused bytes a field
  Egg: {doc: D., size: 1, fields: {hen: {offset: 0, type: Hen}}}
  #! error: Egg contains itself: Egg -> Hen -> Egg
  Hen: {doc: D., size: 1, fields: {egg: {offset: 0, type: Egg}}}
  Mirror: {doc: D., size: 1, fields: {again: {offset: 0, type: Mirror}}}
  #! error: Mirror contains itself: Mirror -> Mirror
  Unknown: {doc: D., size: 4, fields: {a: {offset: 0, type: Overlapp}}}
  #! error: unknown type 'Overlapp'; did you mean 'Overlap'?
  NoHistory:
  #! error: NoHistory needs 'earlier_sizes: {1: 1}', its size on level 1
    doc: D.
    size: 2
    fields: {old: {offset: 0, type: u8}, added: {offset: 1, type: u8, since: 2}}
  Prepended:
    doc: D.
    size: 1
    earlier_sizes: {1: 2}
    fields:
      added: {offset: 0, type: u8, since: 2}
      old: {offset: 1, type: u8}
      #! error: Prepended.old follows the newer added; a level can only append
  Text:
    doc: D.
    size: 8
    fields:
      wide: {offset: 0, type: u16, count: 2, text: nul}
      #! error: text needs an array of u8 or char
      name: {offset: 4, type: u8, count: 3, text_length: nmae_len}
      #! error: unknown field 'nmae_len'; did you mean 'name_len'?
      name_len: {offset: 7, type: u8}
  Foreign:
    doc: D.
    size: 12
    fields:
      from_c: {offset: 0, type: uint32_t}
      #! error: unknown type 'uint32_t'; did you mean 'u32'?
      from_rust: {offset: 4, type: usize}
      #! error: unknown type 'usize'; did you mean 'u64'?
  Slipped:
    doc: The size is right, and not blamed.
    size: 2
    fields:
      first: {offset: 0, type: u8}
      second: {offset: 11, type: u8}
      #! error: Slipped.second is at offset 11, but the fields before it end at 1; give unused bytes a field
  Empty: {doc: D., size: 0, fields: {}}
  #! error: Empty has no fields
