"""Values as bytes, through the graph's serializer.

LangGraph's own writes msgpack, which is stored as JSON: people can read that, and a list that grows changes
in one place only, where msgpack also rewrites a length at its start.
"""

import dataclasses
import functools
import json
import logging
import math
import sys
from base64 import b64decode, b64encode
from collections import deque
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

import ormsgpack
from langgraph.checkpoint.serde._msgpack import SAFE_MSGPACK_TYPES
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

logger = logging.getLogger("stateboard")

_AS_JSON = "msgpack-json"
# An object whose only member is one of these stands for something that JSON lacks.
_TAGS = {"$ext", "$bytes", "$map", "$float"}
# The extensions that hold [module, name, data, ...], and have LangGraph call what they name.
_CONSTRUCTORS = range(6)
_DATA_BASES = (Enum, set, frozenset, deque, PurePath, UUID, Decimal, date, time, timedelta)
_DATA_METHODS = ("model_dump", "dict", "_asdict", "get_secret_value")
_SCALARS = {str, int, bool, type(None)}
_OBJECTS_KEPT = 4096
_KEPT_OBJECT_BYTES = 2048

_json_text = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Serialized(NamedTuple):
    type: str
    data: bytes


class _Extension(NamedTuple):
    code: int
    data: bytes


class Codec(NamedTuple):
    serde: SerializerProtocol
    only_data_classes: bool
    """LangGraph's default calls whatever function a stored value names, which is no safer than pickle."""

    def dump(self, value: object) -> Serialized:
        kind, data = self.serde.dumps_typed(value)
        _refuse_pickle(kind)
        if kind != "msgpack" or not isinstance(self.serde, JsonPlusSerializer):
            return Serialized(kind, bytes(data))
        return Serialized(_AS_JSON, _as_json(_unpack(data)))

    def load(self, value: Serialized) -> Any:
        _refuse_pickle(value.type)
        if value.type == _AS_JSON:
            tree = json.loads(value.data, object_hook=self._untagged)
        elif value.type == "msgpack" and self.only_data_classes:
            tree = json.loads(json.dumps(_tagged(_unpack(value.data))), object_hook=self._untagged)
        else:
            return self.serde.loads_typed(value)
        return self.serde.loads_typed(("msgpack", _pack(tree)))

    def _untagged(self, members: dict[str, Any]) -> Any:
        if len(members) != 1:
            return members
        match members:
            case {"$ext": [code, data]}:
                if self.only_data_classes and code in _CONSTRUCTORS and not _is_data_class(data[0], data[1]):
                    logger.warning(
                        "A checkpoint names %s.%s, which is no imported data class, so it is read as plain "
                        "data. Import its module, or allow it in your own `serde`.",
                        *data[:2],
                    )
                    return data[2]
                return ormsgpack.Ext(code, _pack(data))
            case {"$bytes": text}:
                return b64decode(text)
            case {"$map": pairs}:
                return {_hashable(key): value for key, value in pairs}
            case {"$float": text}:
                return float(text)
        return members


def readable(value: Serialized) -> Any:
    """As plain JSON, without the names of classes. What another serializer made stays hidden."""
    if value.type == _AS_JSON:
        return json.loads(value.data, object_hook=_without_class)
    return None if value.type == "null" else {"$opaque": value.type, "bytes": len(value.data)}


def _without_class(members: dict[str, Any]) -> Any:
    match members:
        case {"$ext": [code, data]} if len(members) == 1:
            return data[2] if code in _CONSTRUCTORS else data
    return members


def _unpack(data: bytes) -> Any:
    return ormsgpack.unpackb(data, ext_hook=_Extension, option=ormsgpack.OPT_NON_STR_KEYS)


def _pack(tree: object) -> bytes:
    return ormsgpack.packb(tree, option=ormsgpack.OPT_NON_STR_KEYS)


def _as_json(tree: Any) -> bytes:
    """A list of messages is saved at every step, so each message's JSON is kept, by its bytes."""
    if type(tree) is _Extension and len(tree.data) <= _KEPT_OBJECT_BYTES:
        return _object_as_json(tree)
    if type(tree) is list and tree and type(tree[0]) is _Extension:
        return b"[%b]" % b",".join(map(_as_json, tree))
    return _json_text(_tagged(tree)).encode()


@functools.lru_cache(_OBJECTS_KEPT)
def _object_as_json(extension: _Extension) -> bytes:
    return _json_text(_tagged(extension)).encode()


def _tagged(tree: Any) -> Any:
    kind = type(tree)
    if kind is dict:
        if {str}.issuperset(map(type, tree)) and (len(tree) != 1 or _TAGS.isdisjoint(tree)):
            return {key: each if type(each) in _SCALARS else _tagged(each) for key, each in tree.items()}
        return {"$map": [[_tagged(key), _tagged(value)] for key, value in tree.items()]}
    if kind is list or kind is tuple:
        return [each if type(each) in _SCALARS else _tagged(each) for each in tree]
    if kind is _Extension:
        return {"$ext": [tree.code, _tagged(_unpack(tree.data))]}
    if kind is bytes:
        return {"$bytes": b64encode(tree).decode()}
    if kind is float and not math.isfinite(tree):
        return {"$float": str(tree)}
    return tree


def _hashable(key: object) -> object:
    return tuple(map(_hashable, key)) if isinstance(key, list) else key


def _is_data_class(module: str, name: str) -> bool:
    if (module, name) in SAFE_MSGPACK_TYPES:
        return True
    found = getattr(sys.modules.get(module), name, None)
    return isinstance(found, type) and (
        dataclasses.is_dataclass(found)
        or issubclass(found, _DATA_BASES)
        or any(hasattr(found, method) for method in _DATA_METHODS)
    )


def _refuse_pickle(kind: str) -> None:
    if kind.startswith("pickle"):
        raise TypeError(
            "StateboardSaver neither stores nor loads pickles, since loading one can run any code. "
            "Keep dicts, dataclasses or Pydantic models in the state."
        )
