"""LangGraph's store interface. The JavaScript adapter keeps its items the same way."""

import asyncio
import heapq
import math
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from itertools import takewhile
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    IndexConfig,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    ensure_embeddings,
    get_text_at_path,
)

from .. import AsyncStateboard, Stateboard, errors, to_json
from ._access import name_list
from ._direct import DirectClients
from ._documents import Changes, Documents
from ._executor import in_thread
from ._filters import compile_filter, matches_namespace
from ._names import digest, is_plain, segment

Vectors = Mapping[str, Sequence[float]]
"""By text."""

# As many labels as surely fit in a path. The rest are hashed with the key.
_PATH_LABELS = 6


class StateboardStore(BaseStore):
    """Keeps its items as the fields of one workflow, for blocking and async graphs alike.

    Args:
        board: The client. By default it is made from STATEBOARD_URL and STATEBOARD_TOKEN.
        name: Keeps applications in one project apart.
        members: Other agents that may read and write the items. A name may end in `*`.
        index: Turns on search by meaning, as in LangGraph's own stores.
    """

    def __init__(
        self,
        board: Stateboard | AsyncStateboard | None = None,
        *,
        name: str = "langgraph",
        members: Sequence[str] = (),
        index: IndexConfig | None = None,
    ) -> None:
        self.workflow_id = f"{segment(name)}+store"
        """The id of the workflow that holds the items."""
        self._documents = Documents(DirectClients(board).blocking, self.workflow_id)
        self._spec = {
            "labels": [f"langgraph-store={segment(name)}"],
            "agents": {member: {} for member in name_list("members", members)},
            "defaultFields": False,
            "fields": {"**": {"write": ["*"], "read": ["*"], "onConflict": "overwrite"}},
        }
        self._embeddings = ensure_embeddings(index.get("embed")) if index else None
        self._fields = name_list("fields", (index or {}).get("fields") or ["$"])

    def item_path(self, namespace: Sequence[str], key: str) -> str:
        """The path of the field that holds the item, for its history or to erase it."""
        name = f"+{digest([namespace, key])}" if len(namespace) > _PATH_LABELS else f"={segment(key)}"
        return f"{_folder(namespace)}/{name}"

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads see the state before the batch, and a key's last put stands."""
        ops, texts, queries = self._prepare(ops)
        if self._embeddings is None:
            return self._run(ops, {}, {})
        embedded = self._embeddings.embed_documents(texts) if texts else []
        asked = {query: self._embeddings.embed_query(query) for query in queries}
        return self._run(ops, dict(zip(texts, embedded, strict=True)), asked)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        ops, texts, queries = self._prepare(ops)
        if self._embeddings is None:
            return await in_thread(self._run, ops, {}, {})
        embedded = await self._embeddings.aembed_documents(texts) if texts else []
        asked = dict(
            zip(queries, await asyncio.gather(*map(self._embeddings.aembed_query, queries)), strict=True)
        )
        return await in_thread(self._run, ops, dict(zip(texts, embedded, strict=True)), asked)

    def _prepare(self, given: Iterable[Op]) -> tuple[list[Op], list[str], list[str]]:
        """The operations with plain JSON values, and the texts and queries to embed."""
        ops = [
            op._replace(value=to_json(dict(op.value)))
            if isinstance(op, PutOp) and op.value is not None
            else op
            for op in given
        ]
        texts = {text: None for op in ops if isinstance(op, PutOp) for text in self._texts(op)}
        return ops, list(texts), list({op.query for op in ops if isinstance(op, SearchOp) and op.query})

    def _texts(self, put: PutOp) -> list[str]:
        if self._embeddings is None or put.value is None or put.index is False:
            return []
        paths = self._fields if put.index is None else put.index
        return [text for path in paths for text in get_text_at_path(put.value, path)]

    def _run(self, ops: list[Op], texts: Vectors, queries: Vectors) -> list[Result]:
        results = [self._read(op, queries) for op in ops]
        self._put({self.item_path(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}, texts)
        return results

    def _read(self, op: Op, queries: Vectors) -> Result:
        if isinstance(op, GetOp):
            entry = self._documents.get(self.item_path(op.namespace, op.key))
            return Item(**_members(entry.document)) if entry else None
        if isinstance(op, SearchOp):
            hits = self._hits(op, queries.get(op.query or ""))
            # The last updated first, as in LangGraph's Postgres store.
            best = heapq.nlargest(
                op.offset + op.limit,
                hits,
                lambda hit: (-2 if hit.score is None else hit.score, hit.updated_at),
            )
            return best[op.offset :]
        return self._namespaces(op) if isinstance(op, ListNamespacesOp) else None

    def _put(self, puts: Mapping[str, PutOp], texts: Vectors) -> None:
        changes, now = Changes(), datetime.now(timezone.utc)
        for number, (path, put) in enumerate(puts.items()):
            old = self._documents.get(path)
            if put.value is not None:
                # The added microseconds keep the puts of one batch in order.
                time = f"{now + timedelta(microseconds=number):%Y-%m-%dT%H:%M:%S.%f}Z"
                created = old.document["createdAt"] if old else time
                item = {"namespace": put.namespace, "key": put.key, "value": put.value}
                vectors = [b64encode(array("f", texts[text])).decode() for text in self._texts(put)]
                item |= {"createdAt": created, "updatedAt": time, **({"vectors": vectors} if vectors else {})}
                changes.put(path, item)
            if old:
                changes.delete_paths([path, *old.part_paths] if put.value is None else old.part_paths)
        try:
            self._documents.write(changes)
        except errors.NotFound:
            self._documents.create(self._spec)
            try:
                self._documents.write(changes)
            except errors.NotFound:
                raise self._documents.belongs_to_another() from None

    def _hits(self, search: SearchOp, query: Sequence[float] | None) -> Iterator[SearchItem]:
        prefix, matches = list(search.namespace_prefix), compile_filter(to_json(search.filter or {}))
        items = (entry.document for entry in self._documents.under(_folder(prefix)))
        return (
            SearchItem(**_members(item), score=_best_score(query, item.get("vectors", [])) if query else None)
            for item in items
            if item["namespace"][: len(prefix)] == prefix and matches(item["value"])
        )

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        conditions = op.match_conditions or ()
        prefix = next((each.path for each in conditions if each.match_type == "prefix"), ())
        folder = _folder([*takewhile(lambda label: label != "*", prefix)])
        # One item of each namespace. A deep one's path does not tell its namespace from its key.
        samples = {
            field["path"].rpartition("/=")[0] or field["path"]: field["path"]
            for field in self._documents.items("GET W/fields", prefix=folder, limit=1000, values=False)
        }
        found = set()
        for path in samples.values():
            namespace = path.split("/")[1:-1]
            if "/+" in path or not all(map(is_plain, namespace)):
                entry = self._documents.get(path)
                if entry is None:
                    continue
                namespace = entry.document["namespace"]
            if all(matches_namespace(namespace, each) for each in conditions):
                found.add(tuple(namespace[: op.max_depth]))
        return sorted(found)[op.offset : op.offset + op.limit]


def _folder(namespace: Sequence[str]) -> str:
    return "/".join(["items", *map(segment, namespace[:_PATH_LABELS])])


def _members(item: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "namespace": tuple(item["namespace"]),
        "key": item["key"],
        "value": item["value"],
        "created_at": datetime.fromisoformat(item["createdAt"]),
        "updated_at": datetime.fromisoformat(item["updatedAt"]),
    }


def _best_score(query: Sequence[float], vectors: Sequence[str]) -> float | None:
    """The cosine similarity of the nearest vector."""
    scores = []
    for packed in vectors:
        vector = array("f", b64decode(packed))
        if len(vector) != len(query):
            raise ValueError(
                f"An item's vector has {len(vector)} dimensions, and the query's {len(query)}. Put it again."
            )
        lengths = math.hypot(*query) * math.hypot(*vector)
        scores.append(sum(a * b for a, b in zip(query, vector, strict=True)) / lengths if lengths else 0.0)
    return max(scores, default=None)
