levels:
  1: {doc: Old.}
  2: {doc: New., feature: newer}
features:
  newer: {doc: D., probe: {call: frame}}
syscalls:
  frame:
    number: 1
    doc: A refused pointer would read as 252 bytes.
    args: [{name: bytes, type: byte, dir: out, count: 2048}]
    returns: {count_of: bytes}
    #! error: the error 'bad_input' (0xfc) is also a valid result of 'frame'; give each pointer 'verify: true'
  queued:
    number: 2
    doc: An old kernel would answer 255.
    since: 2
    returns: {type: u64}
    #! error: the error 'no_call' (0xff) is also a valid result of 'queued'; name a feature in 'requires'
  unexplained: {number: 3, doc: D., returns: {type: address, failure: 0}}
  #! error: a 'failure' result needs its cause, as the error 'failed'
  causeless: {number: 8, doc: D., errors: {failed: Why.}}
  #! error: the error 'failed' needs a 'failure' value in 'returns'
  everything:
    number: 9
    doc: No error of a call hides another.
    requires: never_heard_of
    #! error: unknown feature 'never_heard_of'
    args: [{name: a, type: u9}]
    #! error: unknown type 'u9'
    returns: {type: Nothing}
    #! error: unknown type 'Nothing'
    errors: {whatever: Why.}
    #! error: unknown error 'whatever'
  undeclared: {number: 4, doc: D., errors: {bad_inptu: Why.}}
  #! error: unknown error 'bad_inptu'; did you mean 'bad_input'?
  two_forms: {number: 5, doc: D., returns: {type: u8, magic: 7}}
  #! error: a result needs exactly one of: type, count_of, bytes_of, until_zero, magic
  not_a_buffer: {number: 6, doc: D., args: [{name: a, type: u8}], returns: {count_of: a}}
  #! error: 'a' is not a required buffer
  silent: {number: 7, doc: D., returns: nothing, errors: {no_call: Why.}, requires: newer}
  #! error: a call with 'returns: nothing' has no errors
