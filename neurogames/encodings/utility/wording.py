"""Scorers in plain language."""

from neurogames.encodings.rulebooks import unshared, written
from neurogames.encodings.utility.scorers import ALWAYS, BONUS, MULTIPLIER, RANK, THRESHOLD, Scorers, Slot


def sentence(slot: Slot) -> str:
    one, values = slot
    bonus = f"{'adds' if values[BONUS] >= 0 else 'takes off'} {written(abs(values[BONUS]))}"
    if one.test == "slope":
        return f"{bonus} times {one.means}"
    effects = [bonus] if values[BONUS] else []
    if values[RANK]:
        effects.append(f"has rank {written(values[RANK])}")
    if values[MULTIPLIER] != 1:
        effects.append(f"multiplies by {written(values[MULTIPLIER])}")
    effect = "is ruled out" if values[MULTIPLIER] == 0 else " and ".join(effects) or "does nothing"
    if one == ALWAYS:
        return f"always {effect}"
    return f"{effect} if {one.means} is {one.test.replace('_', ' ')} {written(values[THRESHOLD])}"


def differences(before: Scorers, after: Scorers) -> list[str]:
    found = []
    for task, old in before.items():
        gone, added = unshared(old, after[task])
        for slot in gone:
            if other := next((one for one in added if one.consideration == slot.consideration), None):
                added.remove(other)
                found.append(f"{task} now {sentence(other)}. Before: {sentence(slot)}.")
            else:
                found.append(f"{task} has dropped: {sentence(slot)}.")
        found += [f"{task} has gained: {sentence(slot)}." for slot in added]
    return found
