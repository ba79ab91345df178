"""Any text as a part of a path. This is storage format, which the JavaScript adapter shares."""

import hashlib
import json
import re
import secrets
from base64 import urlsafe_b64encode

_CHECKPOINT_ID_BYTES = 200
_LABEL_BYTES = 60
_INVERTED = bytes(reversed(range(256)))
_UNFIT_FOR_LABEL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff/*{}~]|^[\s\ufeff]|[\s\ufeff]$|^\.{0,2}$")


def digest(value: object) -> str:
    # The same bytes as JavaScript's JSON.stringify, which escapes only half a surrogate pair.
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return urlsafe_b64encode(hashlib.sha256(text.encode(errors="backslashreplace")).digest()).decode()[:27]


def is_plain(text: str) -> bool:
    return re.fullmatch(r"[\w-]{1,60}", text, re.ASCII) is not None


def segment(text: str) -> str:
    """The text itself where that is safe in any id, otherwise its hash."""
    return text if is_plain(text) else f"~{digest(text)}"


def label(text: str) -> str:
    """A node's or channel's name. People read these, so spaces and any script are kept."""
    fits = not _UNFIT_FOR_LABEL.search(text) and len(text.encode()) <= _LABEL_BYTES
    return text if fits else f"~{digest(text)}"


def random_segment() -> str:
    return secrets.token_urlsafe(12)


def newest_first(checkpoint_id: str) -> str:
    """Fields are listed in ascending order, so inverting the id's bytes puts the newest checkpoint first."""
    encoded = checkpoint_id.encode()
    if len(encoded) > _CHECKPOINT_ID_BYTES:
        raise ValueError(
            f"A checkpoint id may have {_CHECKPOINT_ID_BYTES} bytes at most. Use LangGraph's own."
        )
    return f"{encoded.translate(_INVERTED).hex()}~"
