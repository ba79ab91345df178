"""A large value is stored as the bytes that changed, so that a growing one takes linear space.

It is a link in a chain, `values/CHAIN/LINK`, which keeps the first `head` and last `tail` bytes of the link
named `base`. Links never change, so any earlier value can be a base, whichever branch it came from.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from .. import errors
from ._codec import Serialized
from ._documents import Changes, Documents, Entry
from ._names import random_segment

Reference = dict[str, Any]
"""A value's `type`, and either its `text` or `base64`, or the path of a `link`."""

_INLINE_BYTES = 200
_LINK_OVERHEAD_BYTES = 100


class Base(NamedTuple):
    """A stored value whose bytes are at hand."""

    path: str
    version: int
    """0 until it is committed."""
    cost: int
    """About how many bytes a reader fetches to rebuild it."""
    data: bytes


def inline(value: Serialized) -> Reference:
    return {"type": value.type, **_packed(value.data)}


class ValueWriter:
    """Adds the values of one write to its changes."""

    def __init__(self, changes: Changes, bases: Mapping[str, Base]) -> None:
        self._changes = changes
        self._bases = dict(bases)

    def edit_of(self, channel: str, value: Serialized) -> dict[str, Any] | None:
        """The difference, if the value is mostly the channel's last, as when a node returns a whole list."""
        base = self._bases.get(channel)
        if base is None or len(value.data) <= 5 * _INLINE_BYTES:
            return None
        delta = _delta(base.data, value.data)
        return delta if delta["head"] + delta["tail"] > len(value.data) / 2 else None

    def add(self, channel: str, value: Serialized) -> Reference:
        data = value.data
        if len(data) <= _INLINE_BYTES:
            return inline(value)
        base = self._bases.get(channel)
        if base and base.version:
            # The thread may have been deleted since the base was seen.
            self._changes.reads[base.path] = base.version
        if base is None or base.data != data:
            path, link = (base and _next_link(base, data)) or _first_link(data)
            self._changes.put(path, link)
            base = self._bases[channel] = Base(path, 0, link["cost"], data)
        return {"type": value.type, "link": base.path}

    def bases(self, versions: Mapping[str, int]) -> dict[str, Base]:
        """Each channel's last value, once the changes are committed."""
        return {
            channel: base._replace(version=base.version or versions[base.path])
            for channel, base in self._bases.items()
        }


class ValueReader:
    """Rebuilds values, and fetches each chain once."""

    def __init__(self, documents: Documents, at_hand: Iterable[Base] = ()) -> None:
        self._documents = documents
        self._at_hand = {base.path: base for base in at_hand}
        self._links: dict[str, Entry] = {}

    def read(self, reference: Reference) -> tuple[Serialized, Base | None]:
        path = reference.get("link")
        if path is None:
            return Serialized(reference["type"], _unpacked(reference)), None
        if base := self._at_hand.get(path):
            return Serialized(reference["type"], base.data), base
        chain = _chain_of(path)
        if path not in self._links:
            self._links.update((entry.path, entry) for entry in self._documents.under(chain))
        links = [self._link(path)]
        while "base" in links[-1]:
            links.append(self._link(f"{chain}/{links[-1]['base']}"))
        buffer = bytearray()
        for link in reversed(links):
            buffer[link["head"] : len(buffer) - link["tail"]] = _unpacked(link)
        base = Base(path, self._links[path].version, links[0]["cost"], bytes(buffer))
        return Serialized(reference["type"], base.data), base

    def _link(self, path: str) -> Any:
        if path not in self._links:
            raise errors.NotFound(
                f"The field {path} of workflow {self._documents.id} is gone, and a checkpoint needs it."
            )
        return self._links[path].document


def _chain_of(path: str) -> str:
    return path.rpartition("/")[0]


def _first_link(data: bytes) -> tuple[str, dict[str, Any]]:
    return f"values/{random_segment()}/0", {"head": 0, "tail": 0, **_packed(data), "cost": len(data)}


def _next_link(base: Base, data: bytes) -> tuple[str, dict[str, Any]] | None:
    """None once the chain costs twice the value. Starting anew then keeps both reads and storage linear."""
    delta = _delta(base.data, data)
    cost = base.cost + len(data) - delta["head"] - delta["tail"] + _LINK_OVERHEAD_BYTES
    if cost > 2 * len(data):
        return None
    chain, _, name = base.path.rpartition("/")
    return f"{chain}/{random_segment()}", {**delta, "base": name, "cost": cost}


def _delta(before: bytes, after: bytes) -> dict[str, Any]:
    shorter, view = min(len(before), len(after)), memoryview(after)
    head = _common_length(shorter, lambda start, end: before.startswith(view[start:end], start))
    tail = _common_length(
        shorter - head,
        lambda start, end: before.startswith(view[len(after) - end : len(after) - start], len(before) - end),
    )
    return {"head": head, "tail": tail, **_packed(after[head : len(after) - tail])}


def _common_length(most: int, same: Callable[[int, int], bool]) -> int:
    """The longest length up to `most` over which the bytes are the same, by bisection."""
    length = 0
    while length < most:
        middle = (length + most + 1) // 2
        if same(length, middle):
            length = middle
        else:
            most = middle - 1
    return length


def _packed(data: bytes) -> dict[str, str]:
    try:
        return {"text": data.decode()}
    except UnicodeDecodeError:
        return {"base64": b64encode(data).decode()}


def _unpacked(packed: Mapping[str, Any]) -> bytes:
    return str(packed["text"]).encode() if "text" in packed else b64decode(packed["base64"])
