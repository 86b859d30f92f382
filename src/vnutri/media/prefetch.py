"""Decoding ahead of the consumer, so that it overlaps with inference."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor


def prefetch[T](items: Iterator[T], ahead: int) -> Iterator[T]:
    """The same items, produced in another thread. None of them may be None."""
    worker = ThreadPoolExecutor(max_workers=1)
    waiting: deque[Future[T | None]] = deque()
    try:
        while True:
            while len(waiting) < ahead:
                waiting.append(worker.submit(next, items, None))
            if (item := waiting.popleft().result()) is None:
                return
            yield item
    finally:
        worker.shutdown(cancel_futures=True)
