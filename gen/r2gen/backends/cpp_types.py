"""How the model's types are spelt in C++."""

from r2gen import model
from r2gen.backends import c_text

_NOT_INTEGERS = {"byte": "std::byte", "char": "char", "address": "const void*"}


def spell(kind: model.Type) -> str:
    if not isinstance(kind, model.Primitive):
        return kind.name
    if kind.kind in _NOT_INTEGERS:
        return _NOT_INTEGERS[kind.kind]
    integer = f"std::{c_text.integer_type(kind)}"
    return f"BigEndian<{integer}>" if kind.is_big_endian else integer


def element(pointer: model.Pointer) -> str:
    return spell(pointer.type) if pointer.is_written else f"const {spell(pointer.type)}"


def view(pointer: model.Pointer) -> str:
    """The type for a buffer of any length."""
    return "std::string_view" if element(pointer) == "const char" else f"std::span<{element(pointer)}>"


def field_type(struct: model.Struct, field: model.Field) -> str:
    """A packed struct is made of members with alignment 1, so that a reference to any of them is valid."""
    spelt = "char" if field.text else spell(field.type)
    if struct.is_packed and field.type.align > 1 and not is_big_endian(field.type):
        spelt = f"Unaligned<{spelt}>"
    return f"std::array<{spelt}, {field.count}>" if field.count else spelt


def is_big_endian(kind: model.Type) -> bool:
    return isinstance(kind, model.Primitive) and kind.is_big_endian
