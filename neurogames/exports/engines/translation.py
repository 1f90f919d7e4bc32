"""Writes the functions of a `Program` in a `Language`."""

import ast
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurogames.exports.engines.languages import Language
from neurogames.exports.engines.specialization import Program

_CHOICE, _LOGIC, _COMPARISON, _SUM, _PRODUCT, _ATOM = range(6)
"""How tightly an expression binds. All the languages agree on this order."""
_OPERATORS: dict[type, tuple[str, int]] = {
    **{ast.Add: ("+", _SUM), ast.Sub: ("-", _SUM)},
    **{ast.Mult: ("*", _PRODUCT), ast.Div: ("/", _PRODUCT), ast.Mod: ("%", _PRODUCT)},
    **{ast.Lt: ("<", _COMPARISON), ast.Gt: (">", _COMPARISON)},
    **{ast.Eq: ("==", _COMPARISON), ast.NotEq: ("!=", _COMPARISON), ast.Is: ("is", _COMPARISON)},
    **{ast.And: ("and", _LOGIC), ast.Or: ("or", _LOGIC)},
}
_WORDS_OF_C = {"and": "&&", "or": "||", "is": "=="}


class _Expression(NamedTuple):
    text: str
    binding: int = _ATOM


@dataclass(frozen=True)
class Translator:
    """`owner` is the policy's name in snake case, with which C starts every other name."""

    language: Language
    program: Program
    owner: str

    def fill(self, template: str, **parts: object) -> str:
        return template.format(owner=self.owner, OWNER=self.owner.upper(), **parts)

    def type(self, name: str) -> str:
        return self.language.types.get(name, "")

    def constant(self, name: str) -> str:
        return self.fill(self.language.constant_name, name=name)

    def method(self, name: str) -> str:
        mark = self.language.private_mark if name.startswith("_") else ""
        return mark + self.language.function_case("act" if name.startswith("act_") else name.lstrip("_"))

    def comment(self, text: str, width: int = 100) -> list[str]:
        return [self.language.comment + line for line in textwrap.wrap(text, width)]

    def definition(self, function: ast.FunctionDef) -> list[str]:
        """Returns the lines of a function or a method."""
        language, arguments = self.language, function.args.args
        is_method = arguments[0].arg == "self"
        first_optional = len(arguments) - len(function.args.defaults)
        parameters = [
            (language.parameter if place < first_optional else language.optional_parameter).format(
                type=self._annotated(argument.annotation), name=language.variable_case(argument.arg)
            )
            for place, argument in enumerate(arguments)
            if argument.arg != "self"
        ]
        if is_method:
            template = language.private_method if function.name.startswith("_") else language.method
            name = self.method(function.name)
            if language.own_parameter:
                parameters.insert(0, f"{self.owner}_policy *{language.own_parameter}")
        else:
            template, name = language.function, self._function(function.name)
        head = self.fill(
            template, name=name, parameters=", ".join(parameters), returns=self._annotated(function.returns)
        )
        docstring = ast.get_docstring(function)
        body = function.body[1:] if docstring else function.body
        return [*self.comment(docstring or ""), *self._blocks([(head.replace("* ", "*"), body)])]

    def _annotated(self, annotation: ast.expr | None) -> str:
        assert annotation is not None
        return self.type(ast.unparse(annotation))

    def _function(self, name: str) -> str:
        return self.fill(self.language.function_name, name=self.language.function_case(name))

    def _blocks(self, blocks: Sequence[tuple[str, Sequence[ast.stmt]]]) -> list[str]:
        """Returns blocks that belong together, such as the branches of an `if`."""
        lines: list[str] = []
        for head, body in blocks:
            lines.append(f"{'} ' if lines else ''}{head} {{" if self.language.has_braces else f"{head}:")
            lines += [self.language.indent + line for statement in body for line in self._statement(statement)]
        return [*lines, "}"] if self.language.has_braces else lines

    def _statement(self, node: ast.stmt) -> list[str]:
        match node:
            case ast.If():
                return self._blocks(self._branches(node, self.language.branches[0]))
            case ast.For(ast.Name(name), ast.Call(args=bounds), body):
                start, stop = ["0", *map(self._text, bounds)][-2:]
                return self._blocks([(self.language.loop.format(name=name, start=start, stop=stop), body)])
        return [self._simple_statement(node) + (";" if self.language.has_braces else "")]

    def _branches(self, node: ast.If, template: str) -> list[tuple[str, Sequence[ast.stmt]]]:
        _, otherwise_if, otherwise = self.language.branches
        first = template.format(test=self._text(node.test)), node.body
        match node.orelse:
            case []:
                return [first]
            case [ast.If() as further]:
                return [first, *self._branches(further, otherwise_if)]
        return [first, (otherwise, node.orelse)]

    def _simple_statement(self, node: ast.stmt) -> str:
        match node:
            case ast.AnnAssign(target, annotation, ast.expr() as value):
                kind = self._annotated(annotation)
                return self.language.variable.format(type=kind, name=self._text(target), value=self._text(value))
            case ast.Assign([target], value):
                template = self.language.as_single if self._holds_a_single(target) else "{value}"
                return f"{self._text(target)} = {template.format(value=self._text(value))}"
            case ast.AugAssign(target, operator, value):
                return f"{self._text(target)} {_OPERATORS[type(operator)][0]}= {self._text(value)}"
            case ast.Return(ast.expr() as value):
                return f"return {self._text(value)}"
            case ast.Expr(value):
                return self._text(value)
        raise NotImplementedError(ast.unparse(node))

    def _holds_a_single(self, target: ast.expr) -> bool:
        match target:
            case ast.Subscript(ast.Attribute(attr=field)):
                return self.program.fields[field].type == "Singles"
        return False

    def _text(self, node: ast.expr, least_binding: int = _CHOICE) -> str:
        text, binding = self._expression(node)
        return text if binding >= least_binding else f"({text})"

    def _expression(self, node: ast.expr) -> _Expression:
        language = self.language
        match node:
            case ast.Constant(value):
                return _Expression(language.words["None"] if value is None else repr(value))
            case ast.Name(name):
                return _Expression(self.constant(name) if name.isupper() else language.variable_case(name))
            case ast.Attribute(attr=name):
                return _Expression(language.field_name.format(name=language.variable_case(name)))
            case ast.Subscript(array, index):
                return _Expression(f"{self._text(array)}[{self._text(index)}]")
            case ast.UnaryOp(ast.USub(), operand):
                return _Expression(f"-{self._text(operand, _ATOM)}")
            case ast.BinOp(left, ast.FloorDiv() | ast.Pow() as operator, right):
                template = language.calls["pow" if isinstance(operator, ast.Pow) else "div"]
                return _Expression(template.format(self._text(left, _ATOM), self._text(right, _ATOM)), _PRODUCT)
            case ast.BinOp(left, operator, right):
                return self._operation(operator, left, right)
            case ast.Compare(left, [comparison], [right]):
                return self._operation(comparison, left, right)
            case ast.BoolOp(connective, [left, right]):
                return self._operation(connective, left, right)
            case ast.IfExp(test, if_so, if_not):
                parts = {"test": test, "if_so": if_so, "if_not": if_not}
                texts = {name: self._text(part, _LOGIC) for name, part in parts.items()}
                return _Expression(language.choice.format_map(texts), _CHOICE)
            case ast.Call(function, arguments):
                return _Expression(self._call(function, list(map(self._text, arguments))))
        raise NotImplementedError(ast.unparse(node))

    def _operation(self, operator: ast.AST, left: ast.expr, right: ast.expr) -> _Expression:
        word, binding = _OPERATORS[type(operator)]
        word = self.language.words.get(word, _WORDS_OF_C.get(word, word))
        first = self._text(left, binding + (binding == _LOGIC))
        return _Expression(f"{first} {word} {self._text(right, binding + 1)}", binding)

    def _call(self, function: ast.expr, arguments: list[str]) -> str:
        language = self.language
        match function:
            case ast.Attribute(ast.Name("self"), name):
                listed = ", ".join([language.own_parameter, *arguments] if language.own_parameter else arguments)
                return self.fill(language.method_call, name=self.method(name), arguments=listed)
            case ast.Attribute(attr=name) | ast.Name(name) if name in language.calls:
                return language.calls[name].format(*arguments)
        return f"{self._function(ast.unparse(function))}({', '.join(arguments)})"
