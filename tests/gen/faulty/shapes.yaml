# Each fixture follows the prelude of tests/support/specs.py. `#!` marks the diagnostics of the line before.
constants:
  octal: {type: u32, value: 010, doc: D.}
  #! error: expected a number such as 57 or 0x39, without leading zeros, not '010'
  comma: {type: u32, value: 1, doc: One, then more.}
  #! error: text with a comma needs quotes inside { }
  one_more_word: {type: u32, value: 1, doc: Bytes, padded}
  #! error: text with a comma needs quotes inside { }
  array: {type: "u8[4]", value: 1, doc: D.}
  #! error: expected a type's name ('count' makes an array, and 'dir' a pointer), not 'u8[4]'
  listed: [1]
  #! error: expected a mapping, not a list
  tagged: {type: u32, value: !!python/name:os.system 1, doc: D.}
  #! error: the tag 'tag:yaml.org,2002:python/name:os.system' has no meaning in a spec
  bidi: {type: u32, value: 1, doc: "a\u202eb"}
  #! error: expected some text without control or text-direction characters, not 'a\u202eb'
structs:
  Twice:
    doc: D.
    size: 2
    fields:
      field:
        type: u16
        #! note: the other one is here
        offset: 0
        type: u64
        #! error: duplicate key 'type'
  lower_case: {doc: D., size: 1, fields: {a: {offset: 0, type: u8}}}
  #! error: expected a PascalCase name, not 'lower_case'
  Misspelt: {doc: D., size: 1, fields: {a: {ofset: 0, type: u8}}}
  #! error: unknown key 'ofset'; did you mean 'offset'?
  UsesFaulty: {doc: D., size: 1, fields: {a: {offset: 0, type: Misspelt}}}
  YesIsNoBool: {doc: D., size: 1, packed: yes, fields: {a: {offset: 0, type: u8}}}
  #! error: expected 'true' or 'false', not 'yes'
  Merges: {<<: 5, doc: D., size: 1, fields: {a: {offset: 0, type: u8}}}
  #! error: only a mapping can be merged
syscalls:
  undocumented: {number: 1}
  #! error: the key 'doc' is missing
  blank:
    number:
    #! error: the value is missing: expected a number such as 57 or 0x39, without leading zeros
    doc: D.
  prose:
    number: 5
    doc: Call #5 does more than this.
    #! error: YAML starts a comment here; quote text that has ' #'
    notes:
      - Level 1: nothing.
      #! error: expected text, not a mapping; text with a colon needs quotes
      - Fine. # A comment.
  sideways: {number: 3, doc: D., args: [{name: a, type: u8, dir: otu}]}
  #! error: expected 'in' or 'out' or 'inout', not 'otu'; did you mean 'out'?
  also_checked: {number: 4, doc: D., args: [{name: a, type: u63}]}
  #! error: unknown type 'u63'; did you mean 'u64'?
