"""How far a scan has come, and what it was a scan of."""

import hashlib
import json
from collections import Counter
from dataclasses import asdict, dataclass, field

from whowrote.batch.job import Job
from whowrote.batch.pieces import Position
from whowrote.batch.shards import Shard
from whowrote.model import Model

_LAYOUT = 1  # Of a checkpoint and of its data. Work saved in another is done again.


@dataclass
class Checkpoint:
    position: Position = field(default_factory=Position)
    size: int = 0
    """The bytes of output that the texts before `position` gave."""
    counts: Counter[str] = field(default_factory=Counter)
    notes: set[str] = field(default_factory=set)

    def to_json(self, identity: dict[str, str]) -> str:
        return json.dumps(vars(self) | {"notes": sorted(self.notes), "identity": identity})

    @classmethod
    def from_json(cls, text: bytes) -> tuple["Checkpoint", dict[str, str]]:
        saved = json.loads(text)
        position, counts = Position(*saved["position"]), Counter(saved["counts"])
        return cls(position, saved["size"], counts, set(saved["notes"])), saved["identity"]


def identity_of(job: Job, shards: list[Shard], model: Model) -> dict[str, str]:
    """A digest of each thing that must be the same for saved work to be of use."""
    from importlib.metadata import version

    return {
        "the input": digest([(shard.name, shard.stamp) for shard in shards]),
        "the model": model.fingerprint,
        "an option": digest(asdict(job)),
        "the release of whowrote": f"{version('whowrote')} {_LAYOUT}",
    }


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]
