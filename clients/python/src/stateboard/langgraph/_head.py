"""The checkpoint on which a saver's last run ended, so that its next run need not read the thread again."""

from collections.abc import Collection

from ._documents import Documents
from ._layout import STATUS_PATH, StoredCheckpoint, change_status


class Head:
    def __init__(self, seq: int | None = None) -> None:
        self._seq = seq
        """Up to this commit, the saver has read the thread or written it. None once another has committed."""
        self._stored: StoredCheckpoint | None = None

    def count(self, own_commits: Collection[int]) -> None:
        self._stored = None
        for seq in sorted(set(own_commits)):
            self._seq = seq if self._seq == seq - 1 else None

    def keep(self, stored: StoredCheckpoint) -> None:
        """It is the newest, has no writes, and was in the commit that was counted last."""
        self._stored = stored

    def current(self, documents: Documents) -> StoredCheckpoint | None:
        """None unless the server confirms that no commit has come since, not even an erase."""
        if self._seq is None or self._stored is None:
            return None
        # The id too, since a thread that was deleted and begun again may have come as far.
        unchanged = change_status(self._stored["id"], "done")
        return (
            self._stored if documents.dry_run(unchanged, {STATUS_PATH: self._seq}) == self._seq + 1 else None
        )
