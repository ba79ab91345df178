"""What a saver remembers between calls, within bounds."""

import threading
from collections import OrderedDict
from collections.abc import Callable

from ._access import Access
from ._documents import Documents
from ._thread import Thread

_THREADS_KEPT = 10_000
_BASE_BYTES_KEPT = 64 * 1024 * 1024


class ThreadCache:
    """The threads that were used last. One that has dropped out is read again."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._lock = threading.Lock()
        self._threads: OrderedDict[str, Thread] = OrderedDict()
        self._sizes: OrderedDict[Thread, int] = OrderedDict()
        self._bytes = 0

    def get(self, thread_id: str, documents_of: Callable[[str], Documents]) -> Thread:
        with self._lock:
            known = self._threads.pop(thread_id, None)
            thread = known or Thread(thread_id, documents_of(thread_id), self._access)
            self._threads[thread_id] = thread
            if len(self._threads) > _THREADS_KEPT:
                self._bytes -= self._sizes.pop(self._threads.popitem(last=False)[1], 0)
            return thread

    def count_bases(self, thread: Thread) -> None:
        size = sum(len(base.data) for base in thread.bases.values())
        with self._lock:
            self._bytes += size - self._sizes.pop(thread, 0)
            self._sizes[thread] = size
            while self._bytes > _BASE_BYTES_KEPT and len(self._sizes) > 1:
                oldest, size = self._sizes.popitem(last=False)
                oldest.bases = {}
                self._bytes -= size
