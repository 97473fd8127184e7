"""Resolves how many elements the kernel may access through a pointer."""

from collections import Counter
from collections.abc import Iterable

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Formula, Number
from r2gen.resolve.layouts import MAX_OBJECT_SIZE
from r2gen.resolve.scope import Scope, UnresolvedError

_COUNT_TYPES = "u8", "u16", "u32", "u64"


def _terms(formula: Formula) -> list[str]:
    return [term.strip() for term in formula.split("*")]


def derived_lengths(parameters: Iterable[syntax.Carried]) -> dict[str, str]:
    """Maps each argument that is nothing but one buffer's length to that buffer."""
    formulas = {str(p.name): _terms(p.count) for p in parameters if isinstance(p.count, Formula)}
    uses = Counter(term for terms in formulas.values() for term in terms)
    return {terms[0]: buffer for buffer, terms in formulas.items() if len(terms) == 1 and uses[terms[0]] == 1}


def resolve_extent(
    pointer: syntax.Carried, siblings: dict[str, syntax.Carried], lengths: dict[str, str], scope: Scope
) -> model.Extent:
    if pointer.min is not None and pointer.count != "unknown":
        raise scope.refuse(pointer.min.at, "'min' is only for a buffer with 'count: unknown'")
    if pointer.framing is not None:
        return _framed(pointer, pointer.framing, scope)
    if pointer.max is not None:
        raise scope.refuse(pointer.max.at, "'max' is only for a cstr or a buffer with 'framing'")
    if pointer.count is None:
        return model.Single()
    if isinstance(pointer.count, Number):
        return model.FixedCount(_count(pointer.count, scope))
    if isinstance(pointer.count, Formula):
        product = _product(pointer.count, siblings, scope)
        is_length = product.arguments and product.arguments[0] in lengths
        if is_length:
            return model.Length(product.arguments[0])
        return product if product.arguments or product.queries else model.FixedCount(product.factor)
    return model.Unknown(0 if pointer.min is None else _count(pointer.min, scope))


def _count(number: Number, scope: Scope) -> int:
    return scope.fitted(number, 1, MAX_OBJECT_SIZE, "a buffer's length")


def _product(formula: Formula, siblings: dict[str, syntax.Carried], scope: Scope) -> model.Product:
    arguments, queries, factor = [], [], 1
    for term in _terms(formula):
        if term[0].isdigit():
            factor *= int(term, 0)
            if not 1 <= factor <= MAX_OBJECT_SIZE:
                raise scope.refuse(formula.at, f"the factor {factor} does not fit a buffer's length")
        elif "." in term:
            queries.append(model.Query(*term.split(".")))
        elif term not in siblings:
            scope.report.unknown(formula.at, "argument", term, siblings)
            raise UnresolvedError
        elif str(siblings[term].type) not in scope.types:
            # It is reported where it stands.
            raise UnresolvedError
        elif siblings[term].dir or siblings[term].type not in _COUNT_TYPES:
            raise scope.refuse(formula.at, f"'{term}' cannot be a count: it is not an unsigned integer")
        else:
            arguments.append(term)
    return model.Product(tuple(arguments), tuple(queries), factor)


def _framed(pointer: syntax.Carried, cases: list[syntax.Framing], scope: Scope) -> model.Framed:
    if not cases or pointer.count is not None or pointer.type != "byte" or pointer.dir != "in":
        raise scope.refuse(
            pointer.where("framing"), "'framing' needs a case, 'type: byte', 'dir: in' and no 'count'"
        )
    resolved = []
    for case in cases:
        if (case.tag is None) != (case.is_ is None):
            raise scope.refuse(case.at, "'tag' and 'is' go together")
        if case.tag is None and case is not cases[-1]:
            raise scope.refuse(case.at, "a case without a 'tag' always applies, so it must be the last")
        if case.length is None and case.plus is None:
            raise scope.refuse(case.at, "a case needs 'length', 'plus' or both")
        tag = _peek(case.tag, scope)
        value = scope.fitted(case.is_, high=tag.type.high, what=tag.type.name) if tag and case.is_ else 0
        plus = 0 if case.plus is None else _count(case.plus, scope)
        resolved.append(model.Framing(tag, value, _peek(case.length, scope), plus))
    return model.Framed(tuple(resolved), None if pointer.max is None else _count(pointer.max, scope))


def _peek(peek: syntax.Peek | None, scope: Scope) -> model.Peek | None:
    if peek is None:
        return None
    number = scope.type(peek.type)
    if (
        not isinstance(number, model.Primitive)
        or number.kind != "integer"
        or number.is_signed
        or number.size > 4
    ):
        raise scope.refuse(
            peek.type.at, f"expected an unsigned integer type of up to 32 bits, not '{peek.type}'"
        )
    return model.Peek(scope.fitted(peek.offset, high=MAX_OBJECT_SIZE, what="an offset"), number)


def check_queries(call: model.Call, source: syntax.Syscall, scope: Scope) -> None:
    """Runs once every call is resolved, since a count may ask any other call."""
    for pointer in (p for argument in source.args for p in [argument, *(argument.carries or ())]):
        resolved = call.parameters.get(str(pointer.name))
        if isinstance(resolved, model.Pointer) and isinstance(resolved.extent, model.Product):
            for query in resolved.extent.queries:
                name = Formula(query.call)
                name.at = pointer.where("count")
                _check_query(scope.calls[name], query.field, name, scope)


def _check_query(asked: model.Call, field_name: str, name: Formula, scope: Scope) -> None:
    answer = asked.output.type if asked.output and asked.returns.kind == "status" else None
    if not isinstance(answer, model.Struct) or len(asked.parameters) > 1 or asked.unsafe:
        raise scope.refuse(
            name.at, f"a count can only ask a safe call that just fills in a struct, not '{name}'"
        )
    fields = answer.fields_by_name
    if field_name not in fields:
        scope.report.unknown(name.at, f"field of {answer.name}", field_name, fields)
    elif fields[field_name].count or fields[field_name].type.name not in _COUNT_TYPES:
        scope.report.error(
            name.at, f"{answer.name}.{field_name} cannot be a count: it is not an unsigned integer"
        )
