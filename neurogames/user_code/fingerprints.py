"""A fingerprint says which game a run played. It holds a digest for each named part, such as `step` or `GRAVITY`."""

from collections.abc import Sequence

Fingerprint = dict[str, dict[str, str | None]]
"""The digests by basis and by part. Only digests on one basis, such as a version of JAX, can be compared.

A part that the game itself changes, such as a counter, is state and no rule. It has None.
"""
_PARTS_NAMED = 4


def differences(fingerprints: Sequence[Fingerprint]) -> list[str]:
    """Returns the parts that are known not to be the same in all of them."""
    differing = set()
    for basis in {basis for fingerprint in fingerprints for basis in fingerprint}:
        comparable = [fingerprint[basis] for fingerprint in fingerprints if basis in fingerprint]
        for part in {part for parts in comparable for part in parts}:
            digests = {parts.get(part, "absent") for parts in comparable}
            if len(digests) > 1 and None not in digests:
                differing.add(part)
    return sorted(differing)


def are_comparable(fingerprints: Sequence[Fingerprint]) -> bool:
    """Returns whether an edit between any two of them would show in their `differences`."""
    return len({frozenset(fingerprint) for fingerprint in fingerprints}) <= 1


def without_state(before: Fingerprint, after: Fingerprint) -> Fingerprint:
    """Returns the fingerprint from before some games, with None for each part that playing them has changed."""
    result: Fingerprint = {}
    for basis, parts in before.items():
        later = after.get(basis, parts)
        result[basis] = {
            part: parts.get(part) if parts.get(part) == later.get(part) else None for part in parts | later
        }
    return result


def in_words(parts: Sequence[str]) -> str:
    named = ", ".join(parts[:_PARTS_NAMED])
    return named if len(parts) <= _PARTS_NAMED else f"{named} and {len(parts) - _PARTS_NAMED} more"
