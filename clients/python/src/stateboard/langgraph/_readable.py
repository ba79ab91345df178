"""Each node's writes as plain JSON, for people and other agents. The saver never reads them back."""

import json
from collections.abc import Sequence
from typing import Any

from ._codec import Serialized, readable
from ._names import label

_HIDDEN_PREFIXES = ("branch:", "join:", "__pregel_")
_HIDDEN = {"__no_writes__", "__interrupt__", "__resume__", "__previous__", "__error_source_node__"}
_SUBGRAPH_LEVELS = 4
_ALWAYS_WHOLE_BYTES = 4 * 1024
_WHOLE_CHARACTERS = 64 * 1024
_CUT_CHARACTERS = 4 * 1024
# Within the server's limit for a value.
_DEPTH = 100


def is_shown(channel: str) -> bool:
    return channel not in _HIDDEN and not channel.startswith(_HIDDEN_PREFIXES)


def channel_path(namespace: str, channel: str, node: str) -> str:
    # A namespace is `node:task|node:task`, and a number stands between them for a node's later subgraphs.
    graphs = [label(part.partition(":")[0]) for part in namespace.split("|")][:_SUBGRAPH_LEVELS]
    return "/".join([*(["subgraphs", *graphs] if namespace else []), "channels", label(channel), label(node)])


def shown_value(writes: Sequence[tuple[Serialized, dict[str, Any] | None]]) -> Any:
    """One task's writes to one channel, each with its difference from the channel's value, if small."""
    values = [
        # Whole, a list that a node returns with one more item at each step would take quadratic space.
        {"$edit": edit} if edit and len(value.data) > _ALWAYS_WHOLE_BYTES else readable(value)
        for value, edit in writes
    ]
    shown = values[0] if len(values) == 1 else {"$writes": values}
    text = json.dumps(shown)
    is_shallow = text.count("{") + text.count("[") <= _DEPTH
    if len(text) <= _WHOLE_CHARACTERS and (is_shallow or _is_within(_DEPTH, shown)):
        return shown
    text = json.dumps(shown, ensure_ascii=False)
    return {"$cut": text[:_CUT_CHARACTERS], "bytes": len(text.encode())}


def _is_within(depth: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return True
    members = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_is_within(depth - 1, member) for member in members)
