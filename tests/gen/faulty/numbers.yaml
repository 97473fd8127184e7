levels:
  1: {doc: Old.}
  2: {doc: New., feature: newer}
features:
  newer: {doc: D., probe: {call: in_hex, with: {rdx: 1}}}
  #! error: unknown argument register 'rdx'; did you mean 'rdi'?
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
  huge: {number: 0x10000000000000000, doc: D.}
  #! error: 0x10000000000000000 does not fit 64 bits
