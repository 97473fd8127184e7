constants:
  mode_text: {type: u8, value: 1, doc: D.}
  #! note: the other one is here
enums:
  Mode: {doc: D., type: u8, values: {text: 1}}
  #! error: 'mode_text' and 'text' are both 'DEMO_MODE_TEXT' in C
structs:
  FbInfo: {doc: D., size: 1, fields: {register: {offset: 0, type: u8}}}
  #! error: 'register' is a C or C++ keyword; choose another name
  #! note: the other one is here
  FBInfo: {doc: D., size: 1, fields: {errno: {offset: 0, type: u8}}}
  #! error: 'FbInfo' and 'FBInfo' are both 'demo_fb_info' in C
  #! error: 'errno' is a macro or name of the C library; choose another name
  Result: {doc: D., size: 1, fields: {a: {offset: 0, type: u8}}}
  #! error: the generated code already has a 'Result'; choose another name
  Named:
    doc: D.
    size: 2
    fields:
      name: {offset: 0, type: u8, count: 1, text: nul}
      #! note: the other one is here
      name_view: {offset: 1, type: u8}
      #! error: 'name' and 'name_view' are both 'name_view' in C++
syscalls:
  delete: {number: 1, doc: D.}
  #! error: 'delete' is a C or C++ keyword; choose another name
  poke: {number: 2, doc: D., unsafe: Why.}
  #! note: the other one is here
  unsafe_poke: {number: 3, doc: D.}
  #! error: 'poke' and 'unsafe_poke' are both 'unsafe_poke' in C++
  twins:
    number: 4
    doc: D.
    args:
      - {name: restrict, type: u8}
      #! error: 'restrict' is a C or C++ keyword; choose another name
  same_name:
    number: 5
    doc: D.
    args:
      - {name: a, type: u8}
      #! note: the other one is here
      - {name: a, type: u8}
      #! error: 'a' and 'a' are both 'a' in one call
