levels:
  1: {doc: Old.}
  2: {doc: New., feature: newer}
  3: {doc: Newest., feature: refused}
features:
  newer: {doc: D., probe: {call: in_hex, with: {rdx: 1}}}
  #! error: 'rdx' is not an argument register: rdi, rsi
  always_yes: {doc: D., probe: {call: new_op}}
  #! error: an older kernel has the number of 'new_op' too, and would pass; give the probe 'answers'
  fatal: {doc: D., probe: {call: restart}}
  #! error: 'restart' would not return from this step
  refused: {doc: D., probe: {call: restart, with: {rdi: 0}}}
regions:
  low: {start: 0, end: 0x2000, accepted: always, doc: D.}
  #! note: the other one is here
  high: {start: 0x1000, end: 0x3000, accepted: never, doc: D.}
  #! error: the regions 'low' and 'high' overlap
reserved:
  kept: {number: 0x24, doc: D.}
  #! note: it is reserved here
syscalls:
  in_hex: {number: 0x39, doc: D.}
  #! note: the other one is here
  in_decimal: {number: 57, doc: D.}
  #! error: 'in_hex' and 'in_decimal' both have the number 0x39, and no fixed value tells them apart
  squatter: {number: 36, doc: D.}
  #! error: 0x24 is reserved for 'kept'
  op_one: {number: 2, doc: D., args: [{value: 1}]}
  #! note: the other one is here
  any_op: {number: 2, doc: D., args: [{name: op, type: u8}]}
  #! error: 'op_one' and 'any_op' both have the number 0x02, and no fixed value tells them apart
  old_op: {number: 3, doc: D., args: [{value: 1}]}
  new_op: {number: 3, doc: D., since: 2, args: [{value: 2}]}
  #! error: an older kernel would take 'new_op' for another use of 0x03; name a feature in 'requires'
  restart: {number: 4, doc: D., args: [{value: 1}], returns: only_on_error}
  weak_guard: {number: 5, doc: D., since: 3, requires: newer}
  #! error: 'newer' shows level 2, but the call needs level 3
  open: {number: 6, doc: D., since: 2, args: [{value: 1}]}
  #! note: the other one is here
  close: {number: 6, doc: D., since: 2, args: [{value: 2}]}
  stray: {number: 6, doc: It clashes with a whole family.}
  #! error: 'open' and 'stray' both have the number 0x06, and no fixed value tells them apart
  huge: {number: 0x10000000000000000, doc: D.}
  #! error: 0x10000000000000000 does not fit 64 bits
