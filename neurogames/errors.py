"""The error that a user can mend, and help with mistyped names."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_LONGEST_QUOTE = 80
_LONGEST_LIST = 12


class UserError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with status 2."""


class Notice(UserWarning):
    """Something that the user should know, but that stops nothing."""


def quote(value: object) -> str:
    """Returns the value as it should appear in a message: on one line, and not endless."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def unknown(what: str, name: str, choices: Iterable[str]) -> UserError:
    """Returns the error for a name that is not among `choices`, with the nearest one that is."""
    known = sorted(choices)
    spellings = {choice.lower(): choice for choice in known}
    message = f"unknown {what} {quote(name)}."
    nearest = get_close_matches(name[:_LONGEST_QUOTE].lower(), spellings, n=1, cutoff=0.5)
    if nearest:
        message += f" Did you mean {spellings[nearest[0]]!r}?"
    if not known:
        message += " There are none."
    elif len(known) <= _LONGEST_LIST or not nearest:
        message += f" Choices: {', '.join(known)}."
    return UserError(message)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the imports of an optional dependency, so that a missing one is reported with its extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'In the clone of neurogames, run: pip install ".[{extra}]"'
        raise UserError(f"this needs {error.name}, which is not installed. {advice}") from None
