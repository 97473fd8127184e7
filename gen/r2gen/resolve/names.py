"""Refuses names that would not compile, as they are or as the outputs spell them."""

import re
from collections.abc import Callable

from r2gen import model, naming
from r2gen.diagnostics import Report
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Word
from r2gen.resolve.scope import Unique

_KEYWORDS = re.compile(
    """alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|catch|char|char8_t|char16_t|char32_t|class
    |co_await|co_return|co_yield|compl|concept|const|const_cast|consteval|constexpr|constinit|continue
    |contract_assert|decltype|default|delete|do|double|dynamic_cast|else|enum|explicit|export|extern|false|float
    |for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|not|not_eq|nullptr|operator|or|or_eq
    |private|protected|public|register|reinterpret_cast|requires|restrict|return|short|signed|sizeof|static
    |static_assert|static_cast|struct|switch|template|this|thread_local|throw|true|try|typedef|typeid|typename
    |typeof|typeof_unqual|union|unsigned|using|virtual|void|volatile|wchar_t|while|xor|xor_eq""",
    re.VERBOSE,
)
_STANDARD_NAMES = re.compile(
    r"assert|errno|linux|unix|offsetof|std|stdin|stdout|stderr|NULL|EOF|BUFSIZ|size_t|u?int(?:\d+|ptr)_t"
)
_BINDING_NAMES = re.compile(
    """Access|AtLeast|BigEndian|CStr|Call|CallInfo|Error|Handlers|Memory|Region|Registers|Result|Unaligned
    |UserAddress|Word|abi|accepts|call_table|detail|error_of|has|kernel|level|message_of|name_of|raw|regions
    |unknown_operation|ArgumentList|Decoder|Describer""",
    re.VERBOSE,
)


class _Namespace:
    def __init__(
        self, language: str, report: Report, is_taken: Callable[[str], object] | None = None
    ) -> None:
        self._language = language
        self._report = report
        self._is_taken = is_taken
        self._spellings = Unique(report)

    def declare(self, name: Word, spelling: str | None = None) -> bool:
        spelling = spelling or name
        if self._is_taken and self._is_taken(spelling):
            self._report.error(name.at, f"the generated code already has a '{spelling}'; choose another name")
            return False
        return self._spellings.claim(
            spelling, f"'{name}'", name.at, f"are both '{spelling}' in {self._language}"
        )


def check_names(spec: syntax.Spec, report: Report) -> None:
    for name in _all_names(spec):
        if _KEYWORDS.fullmatch(name):
            report.error(name.at, f"'{name}' is a C or C++ keyword; choose another name")
        elif _STANDARD_NAMES.fullmatch(name):
            report.error(name.at, f"'{name}' is a macro or name of the C library; choose another name")
    _check_top_level(spec, report)
    for struct in spec.structs.values():
        members = _Namespace("C++", report)
        for name, field in struct.fields.items():
            members.declare(name)
            if field.text or field.text_length:
                members.declare(name, naming.text_accessor(name))
    for call in spec.syscalls.values():
        parameters = _Namespace("one call", report)
        for name in _parameter_names(call):
            parameters.declare(name)


def _check_top_level(spec: syntax.Spec, report: Report) -> None:
    cpp = _Namespace("C++", report, _BINDING_NAMES.fullmatch)
    errors = _Namespace("C++", report, lambda name: any(e.name == name for e in model.BINDING_ERRORS))
    c_tags = _Namespace("C", report)
    c_constants = _Namespace("C", report, lambda name: name == naming.c_constant(spec.name, "at_least"))

    def declare_in_c(name: Word, *parts: str) -> None:
        c_constants.declare(name, naming.c_constant(spec.name, *parts))

    name: Word
    for name in [*spec.enums, *spec.structs]:
        if cpp.declare(name):
            c_tags.declare(name, f"{spec.name}_{naming.snake_case(name)}")
    for type_name, enum in spec.enums.items():
        for name in enum.values:
            declare_in_c(name, type_name, name)
    for name in spec.constants:
        cpp.declare(name)
        declare_in_c(name, name)
    for name, call in spec.syscalls.items():
        if cpp.declare(name) and call.unsafe:
            cpp.declare(name, naming.unsafe_wrapper(name))
    for name in [*spec.syscalls, *spec.reserved]:
        declare_in_c(name, "nr", name)
    for name in spec.features:
        cpp.declare(name, naming.feature_test(name))
    for name in spec.errors:
        errors.declare(name)
        declare_in_c(name, "error", name)
    for name in spec.regions:
        declare_in_c(name, "region", name, "start")
        declare_in_c(name, "region", name, "end")


def _parameter_names(call: syntax.Syscall) -> list[Word]:
    carried = [field for argument in call.args for field in argument.carries or ()]
    return [argument.name for argument in [*call.args, *carried] if argument.name]


def _all_names(spec: syntax.Spec) -> list[Word]:
    return [
        spec.name,
        *spec.regions,
        *spec.errors,
        *spec.constants,
        *spec.enums,
        *spec.structs,
        *spec.reserved,
        *spec.syscalls,
        *(name for enum in spec.enums.values() for name in enum.values),
        *(name for struct in spec.structs.values() for name in struct.fields),
        *(name for call in spec.syscalls.values() for name in _parameter_names(call)),
    ]
