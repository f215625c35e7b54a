"""Deal whole groups of rows out to parts, keeping each class's proportions."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

Part = TypeVar("Part")
# Groups with more of the rows than this are placed first, while there is room for them.
_LARGE_GROUP = 0.05


def stratified_parts(
    labels: Sequence[Hashable], groups: Sequence[str], shares: Mapping[Part, float], seed: int
) -> list[Part]:
    """The part of each row. It does not depend on the order of the rows."""
    members: defaultdict[str, Counter[Hashable]] = defaultdict(Counter)
    for label, group in zip(labels, groups, strict=True):
        members[group][label] += 1
    order = sorted(members)
    random.Random(seed).shuffle(order)
    large = _LARGE_GROUP * len(labels)
    order.sort(key=lambda group: -max(members[group].total(), large))

    totals, whole = Counter(labels), sum(shares.values())
    held: dict[Part, Counter[Hashable]] = {part: Counter() for part in shares}
    placed: dict[str, Part] = {}
    for group in order:
        rows = members[group]
        wanted = {
            part: sum(
                (share / whole - held[part][label] / totals[label]) * count / totals[label]
                for label, count in sorted(rows.items(), key=str)
            )
            for part, share in shares.items()
        }
        placed[group] = max(wanted, key=wanted.__getitem__)
        held[placed[group]].update(rows)

    # With few groups a part can end up without a class: give it the smallest spare group.
    for part in shares:
        for label in sorted(totals, key=str):
            if held[part][label]:
                continue
            spare = [
                group
                for group in order
                if label in members[group]
                and all(held[placed[group]][one] > n for one, n in members[group].items())
            ]
            if spare:
                group = min(spare, key=lambda group: members[group].total())
                held[placed[group]].subtract(members[group])
                held[part].update(members[group])
                placed[group] = part
    return [placed[group] for group in groups]
