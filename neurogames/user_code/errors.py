"""Tells users what went wrong in their own code, and where, with JAX's usual complaints in plain words."""

import os
import re
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from neurogames.errors import UserError

_UNKNOWN_YET = "a value that is not known until the game runs"
_VARYING_SHAPE = f"the shape of an array depends on {_UNKNOWN_YET}. Keep a fixed size, and mark what is in use"
_EXPLANATIONS = {
    "TracerBoolConversionError": (
        f"Python branches (if, while, and, or, not, min, max) on {_UNKNOWN_YET}. "
        "Write jnp.where(condition, a, b), and &, |, ~, jnp.minimum or jnp.maximum"
    ),
    "TracerIntegerConversionError": (
        f"a Python list or range is given {_UNKNOWN_YET}. Index jnp.array(the_list), or loop with jax.lax.fori_loop"
    ),
    "TracerArrayConversionError": f"NumPy is given {_UNKNOWN_YET}. Use jax.numpy, for arrays that you index too",
    "NonConcreteBooleanIndexError": _VARYING_SHAPE,
    "Shapes must be 1D sequences of concrete values": _VARYING_SHAPE,
    "must have static": _VARYING_SHAPE,
    "must be static": _VARYING_SHAPE,
    "ConcretizationTypeError": (
        f"int(), float(), the math module or an array's size needs {_UNKNOWN_YET}. "
        "Use .astype() and jax.numpy, and keep shapes fixed"
    ),
    "JAX arrays are immutable": "a JAX array cannot be changed in place. Write array = array.at[index].set(value)",
}
_NOT_THE_USERS = (
    *(os.path.join(folder, "") for folder in (Path(__file__).parent.parent, sysconfig.get_path("stdlib"))),  # noqa: PTH118
    "<frozen",
)
_INSTALLED = re.compile(r"[/\\](site|dist)-packages[/\\]")


def is_users_file(file: str) -> bool:
    """Returns whether the file is neither Python's, nor this package's, nor an installed library's."""
    return not file.startswith(_NOT_THE_USERS) and not _INSTALLED.search(file)


@contextmanager
def wrap_errors(what: str, only_if: bool = True) -> Iterator[None]:
    """Turns an error in the user's code, which `what` names, into a UserError that keeps the original as its cause.

    `only_if` is for a call that may be of the package's own code, whose errors are no mistake of the user's.
    """
    try:
        yield
    except (Exception, SystemExit) as error:
        place = _place(error)
        if not only_if or (isinstance(error, UserError) and not place):
            raise
        raise UserError(f"{what} failed{place}: {_cause(error).rstrip('.')}.") from error


def _place(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames if is_users_file(frame.filename)]
    return f" at line {places[-1][1]} of {Path(places[-1][0]).name}" if places else ""


def _cause(error: BaseException) -> str:
    message = str(error).strip().partition("\n")[0][:300]
    text = message if isinstance(error, UserError) else f"{type(error).__name__}: {message}"
    return next((explanation for sign, explanation in _EXPLANATIONS.items() if sign in text), text)
