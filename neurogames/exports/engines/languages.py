"""How each language spells what `program.py` says. A format's fields are filled in by `str.format`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple


def _pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def _camel_case(name: str) -> str:
    first, _, rest = name.partition("_")
    return first + _pascal_case(rest)


def _with_prefix(prefix: str, spell: Callable[[str], str] = str, **others: str) -> dict[str, str]:
    """Spells the mathematical functions that all languages have under their usual names."""
    names = ("exp", "log", "sqrt", "tanh", "sin", "cos", "atan", "floor", "abs")
    calls = {name: f"{prefix}{spell(name)}({{0}})" for name in names}
    calls |= {name: f"{prefix}{spell(name)}({{0}}, {{1}})" for name in ("min", "max", "pow")}
    return calls | {"expm1": f"({calls['exp']} - 1)", "log1p": calls["log"].format("1 + {0}")} | others


class Depths(NamedTuple):
    """How many levels deep each part stands in the language's skeleton."""

    functions: int  # and constants
    methods: int
    fields: int
    indices: int


@dataclass(frozen=True, kw_only=True)
class Language:
    """The defaults are those of the languages with braces. `{owner}` and `{OWNER}` are the policy's name."""

    title: str
    suffix: str
    types: Mapping[str, str]
    calls: Mapping[str, str]
    function: str
    method: str
    constant: str
    table: str
    field: str
    array_field: str
    depths: Depths
    words: Mapping[str, str]  # for None, and for the operators that differ from C's
    index_name: str  # of a feature or an action
    private_method: str
    variable_case: Callable[[str], str] = _camel_case  # It respells a name that is given in snake case.
    function_case: Callable[[str], str] = _camel_case
    private_mark: str = ""  # It starts the name of a private method.
    function_name: str = "{name}"
    constant_name: str = "{name}"
    field_name: str = "this.{name}"
    method_call: str = "this.{name}({arguments})"
    own_parameter: str | None = None
    parameter: str = "{type} {name}"
    optional_parameter: str = "{type} {name} = null"
    variable: str = "{type} {name} = {value}"
    loop: str = "for (int {name} = {start}; {name} < {stop}; {name}++)"
    branches: tuple[str, str, str] = ("if ({test})", "else if ({test})", "else")
    choice: str = "{test} ? {if_so} : {if_not}"
    as_single: str = "(float)({value})"
    comment: str = "// "
    has_braces: bool = True
    indent: str = "    "


JAVASCRIPT = Language(
    title="JavaScript",
    suffix=".js",
    types={"Singles": "Float32Array", "Doubles": "Float64Array", "Integers": "Int32Array", "Flags": "Array"},
    calls=_with_prefix(
        "Math.", isnan="Number.isNaN({0})", fmod="(({0}) % {1})", int="{0}", div="Math.floor({0} / {1})"
    ),
    function="function {name}({parameters})",
    method="{name}({parameters})",
    private_method="{name}({parameters})",
    private_mark="#",
    constant="const {name} = {value};",
    table="const {name} = [\n{values}\n];",
    field="{name} = 0;",
    array_field="{name} = new {type}({length});",
    index_name="{name}: {number},",
    parameter="{name}",
    optional_parameter="{name} = null",
    variable="let {name} = {value}",
    loop="for (let {name} = {start}; {name} < {stop}; {name}++)",
    as_single="{value}",
    words={"==": "===", "!=": "!==", "is": "===", "None": "null"},
    indent="  ",
    depths=Depths(functions=1, methods=2, fields=2, indices=3),
)
C = Language(
    title="C99",
    suffix=".c",
    types={
        **{"int": "int", "float": "double", "bool": "bool", "None": "void"},
        **{"Observation": "const float *", "Mask": "const bool *"},
        **{"Singles": "const float *", "Integers": "const int *", "Flags": "const bool *"},
        **{"Singles[]": "float", "Doubles[]": "double", "Integers[]": "int", "Flags[]": "bool"},
    },
    calls=_with_prefix(
        "",
        abs="fabs({0})",
        min="fmin({0}, {1})",
        max="fmax({0}, {1})",
        isnan="isnan({0})",
        fmod="fmod({0}, {1})",
        int="(int){0}",
        div="{0} / {1}",
    ),
    function="static inline {returns} {name}({parameters})",
    method="static inline {returns} {owner}_{name}({parameters})",
    private_method="static inline {returns} {owner}_{name}({parameters})",
    constant="#define {name} {value}",
    table="static const {item} {name}[] = {{\n{values}\n}};",
    field="{type} {name};",
    array_field="{item} {name}[{length}];",
    index_name="{OWNER}_{KIND}_{name} = {number},",
    variable_case=str,
    function_case=str,
    function_name="{owner}_{name}",
    constant_name="{OWNER}_{name}",
    field_name="policy->{name}",
    method_call="{owner}_{name}({arguments})",
    own_parameter="policy",
    optional_parameter="{type} {name}",
    words={"None": "NULL"},
    depths=Depths(functions=0, methods=0, fields=1, indices=1),
)
C_SHARP = Language(
    title="C#",
    suffix=".cs",
    types={
        **{"int": "int", "float": "double", "bool": "bool", "None": "void", "Observation": "float[]", "Mask": "bool[]"},
        **{"Singles": "float[]", "Doubles": "double[]", "Integers": "int[]", "Flags": "bool[]"},
        **{"Singles[]": "float", "Doubles[]": "double", "Integers[]": "int", "Flags[]": "bool"},
    },
    calls=_with_prefix(
        "System.Math.", str.capitalize, isnan="double.IsNaN({0})", fmod="(({0}) % {1})", int="(int){0}", div="{0} / {1}"
    ),
    function="static {returns} {name}({parameters})",
    method="public {returns} {name}({parameters})",
    private_method="{returns} {name}({parameters})",
    constant="const {type} {name} = {value};",
    table="static readonly {type} {name} = {{\n{values}\n}};",
    field="{type} {name};",
    array_field="readonly {type} {name} = new {item}[{length}];",
    index_name="public const int {name} = {number};",
    function_case=_pascal_case,
    words={"None": "null"},
    depths=Depths(functions=1, methods=1, fields=1, indices=2),
)
GDSCRIPT = Language(
    title="GDScript",
    suffix=".gd",
    types={
        **{"int": "int", "float": "float", "bool": "bool", "None": "void", "Observation": "Variant", "Mask": "Variant"},
        **{"Singles": "PackedFloat32Array", "Doubles": "PackedFloat64Array", "Integers": "PackedInt32Array"},
        "Flags": "Array[bool]",
    },
    calls=_with_prefix(
        "",
        abs="absf({0})",
        min="minf({0}, {1})",
        max="maxf({0}, {1})",
        floor="floorf({0})",
        isnan="is_nan({0})",
        fmod="fmod({0}, {1})",
        int="int({0})",
        div="floori({0} / float({1}))",
    ),
    function="static func {name}({parameters}) -> {returns}",
    method="func {name}({parameters}) -> {returns}",
    private_method="func {name}({parameters}) -> {returns}",
    constant="const {name}: {type} = {value}",
    table="const {name} = [\n{values}\n]",
    field="var {name}: {type} = 0",
    array_field="var {name}: {type} = []",
    index_name="{name} = {number},",
    variable_case=str,
    function_case=str,
    private_mark="_",
    function_name="_{name}",
    field_name="{name}",
    method_call="{name}({arguments})",
    parameter="{name}: {type}",
    optional_parameter="{name}: {type} = null",
    variable="var {name}: {type} = {value}",
    loop="for {name} in range({start}, {stop})",
    branches=("if {test}", "elif {test}", "else"),
    choice="{if_so} if {test} else {if_not}",
    as_single="{value}",
    words={"and": "and", "or": "or", "None": "null"},
    comment="# ",
    has_braces=False,
    indent="\t",
    depths=Depths(functions=0, methods=0, fields=0, indices=1),
)
LANGUAGES = {"javascript": JAVASCRIPT, "c": C, "csharp": C_SHARP, "gdscript": GDSCRIPT}
