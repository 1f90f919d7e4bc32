"""Reads `program.py`, and keeps the part of it that one champion needs."""

import ast
import inspect
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from neurogames.encodings import scalar_functions
from neurogames.exports.engines import program


class Declaration(NamedTuple):
    type: str
    note: str  # a constant's explanation, or the constant that is a field's length


class Program(NamedTuple):
    """Each is in the order of the source, in which a function comes after those that it calls."""

    constants: dict[str, Declaration]
    fields: dict[str, Declaration]
    functions: list[ast.FunctionDef]
    methods: list[ast.FunctionDef]


def specialized(flags: Mapping[str, bool], activations: Sequence[str], public: Iterable[str]) -> Program:
    """Returns the `public` methods and all that they use. `activation` numbers its kinds as they are listed."""
    module = _Pruner(flags).visit(ast.parse(inspect.getsource(program)))
    (policy,) = (node for node in module.body if isinstance(node, ast.ClassDef))
    scalar_module = ast.parse(inspect.getsource(scalar_functions))
    functions = _functions(scalar_module) | _functions(module) | {"activation": _activation(scalar_module, activations)}
    methods = _functions(policy)
    used: set[str] = set()
    waiting = list(public)
    while waiting:
        used.add(name := waiting.pop())
        if definition := (methods | functions).get(name):
            waiting += _names_in(definition, functions) - used
    fields = {name: field for name, field in _declarations(policy).items() if name in used}
    used |= {field.note for field in fields.values()}
    return Program(
        {name: constant for name, constant in _declarations(module).items() if name in used},
        fields,
        [function for name, function in functions.items() if name in used],
        [method for name, method in methods.items() if name in used],
    )


def _functions(scope: ast.Module | ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in scope.body if isinstance(node, ast.FunctionDef)}


def _names_in(definition: ast.FunctionDef, functions: Mapping[str, ast.FunctionDef]) -> set[str]:
    """Returns the constants, functions, fields and methods that it mentions."""
    names = set()
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                names.add(name)
            case ast.Name(id=name) if name.isupper() or name in functions:
                names.add(name)
    return names


def _declarations(scope: ast.Module | ast.ClassDef) -> dict[str, Declaration]:
    found = {}
    for node in scope.body:
        match node:
            case ast.AnnAssign(ast.Name(name), ast.Name(kind), None):
                found[name] = Declaration(kind, "")
            case ast.AnnAssign(ast.Name(name), ast.Subscript(_, ast.Tuple([ast.Name(kind), ast.Constant(str(note))]))):
                found[name] = Declaration(kind, note)
    return found


def _activation(scalar_module: ast.Module, names: Sequence[str]) -> ast.FunctionDef:
    """Writes a function with a branch for each of these entries of `scalar_functions.ACTIVATIONS`."""
    table = next(node.value for node in scalar_module.body if isinstance(node, ast.AnnAssign))
    assert isinstance(table, ast.Dict)
    formulas = {
        ast.literal_eval(key): ast.unparse(entry.body) if isinstance(entry, ast.Lambda) else f"{ast.unparse(entry)}(z)"
        for key, entry in zip(filter(None, table.keys), table.values, strict=True)
    }
    kinds = ", ".join(f"{number} is {name}" for number, name in enumerate(names))
    lines = ["def activation(kind: int, z: float) -> float:", f'    "Of the kinds, {kinds}."']
    lines += [f"    if kind == {number}: return {formulas[name]}" for number, name in enumerate(names)]
    return _functions(ast.parse("\n".join([*lines, "    return z"])))["activation"]


class _Pruner(ast.NodeTransformer):
    """Decides each condition that is a flag, or that starts with a flag and goes on with `and`."""

    def __init__(self, flags: Mapping[str, bool]) -> None:
        self._flags = flags

    def visit_If(self, node: ast.If) -> ast.If | list[ast.stmt]:
        self.generic_visit(node)
        match node.test:
            case ast.Name(flag) if flag in self._flags:
                return node.body if self._flags[flag] else node.orelse
            case ast.BoolOp(ast.And(), [ast.Name(flag), rest]) if flag in self._flags:
                return ast.If(rest, node.body, node.orelse) if self._flags[flag] else node.orelse
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.test, ast.Name) and node.test.id in self._flags:
            return node.body if self._flags[node.test.id] else node.orelse
        return node
