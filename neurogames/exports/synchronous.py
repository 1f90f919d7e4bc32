"""Rewrites a network that has both instant and delayed links for a runner in which every link takes one tick.

neat-python's recurrent networks are run in that way. A step of the game then takes as many ticks as the network has
levels. A unit of level L has its value for the step at tick L, and relays, which only copy a value, make each link
as long as the ticks between its ends. Run with its links' own `delayed` flags, the result is the same function too.
"""

import itertools
from collections.abc import Iterator

from neurogames.encodings.circuit import Link, Unit


def relay(number: int, link: Link) -> Unit:
    """Returns a unit that passes on the value of the link's source."""
    return Unit(number, "identity", "sum", 0.0, 1.0, 0.0, [link._replace(weight=1.0)])


def synchronous(units: list[Unit], inputs: int, outputs: int) -> tuple[list[Unit], int]:
    """Returns the rewritten units, and the ticks that a step takes. Units come after those that they read at once."""
    numbers = itertools.count(inputs + len(units))
    output_numbers = range(inputs, inputs + outputs)
    units = _starting_from_zero(units, numbers)
    levels = _levels(units)
    ticks = max(levels.values()) + 1

    # An output that is ready before the last tick hands its number on to the relay that holds its value then.
    early = {number: next(numbers) for number in output_numbers if levels[number] < ticks - 1}
    chains = {unit.number: [early.get(unit.number, unit.number)] for unit in units}

    def lengthened(link: Link, level: int) -> Link:
        if link.source < inputs:
            return link
        lag, chain = level - levels[link.source] + (ticks if link.delayed else 0), chains[link.source]
        chain.extend(itertools.islice(numbers, max(lag - len(chain), 0)))
        return link._replace(source=chain[lag - 1])

    rewired = {unit.number: [lengthened(link, levels[unit.number]) for link in unit.links] for unit in units}
    late_outputs = [relay(number, lengthened(Link(number, 1.0, False), ticks - 1)) for number in early]
    result = []
    for unit in units:
        chain = chains[unit.number]
        result.append(unit._replace(number=chain[0], links=rewired[unit.number]))
        result += [relay(number, Link(source, 1.0, False)) for source, number in itertools.pairwise(chain)]
    return result + late_outputs, ticks


def _levels(units: list[Unit]) -> dict[int, int]:
    """Returns the length of the longest chain of instant links that leads from other units to each unit."""
    levels: dict[int, int] = {}
    for unit in units:
        sources = [link.source for link in unit.links if not link.delayed and link.source in levels]
        levels[unit.number] = max((levels[source] + 1 for source in sources), default=0)
    return levels


def _starting_from_zero(units: list[Unit], numbers: Iterator[int]) -> list[Unit]:
    """Replaces initial values with units that add them on the first step, when the delayed constant is still zero."""
    initials = {unit.number: unit.initial for unit in units if unit.initial}
    if not initials:
        return units
    constant = Unit(next(numbers), "identity", "sum", 1.0, 1.0, 0.0, [])
    memories = {}
    for number, initial in initials.items():
        links = [Link(number, 1.0, True), Link(constant.number, -initial, True)]
        memories[number] = Unit(next(numbers), "identity", "sum", initial, 1.0, 0.0, links)

    def recalled(link: Link) -> Link:
        if link.delayed and link.source in memories:
            return Link(memories[link.source].number, link.weight, False)
        return link

    rewired = [unit._replace(initial=0.0, links=[recalled(link) for link in unit.links]) for unit in units]
    return [constant, *memories.values(), *rewired]
