"""Cutting the stream into chunks, which are what workers get and what a journal counts."""

import threading
from collections.abc import Iterable, Iterator
from queue import Empty, Queue

from cxg.batch.inputs import Item, Raw

SENTENCES = 256
CHARACTERS = 40_000
PAUSE = 0.3  # seconds without input, after which whoever is writing may be waiting for results

Chunk = list[Item]


def chunked(items: Iterable[Item | None]) -> Iterator[Chunk]:
    """Full chunks. A None, for a pause, ends the chunk early and gives an empty one after it."""
    chunk: Chunk = []
    characters = 0
    for item in items:
        if item is not None:
            chunk.append(item)
            characters += len(item.text)
        if chunk and isinstance(chunk[-1], Raw) and chunk[-1].waits:
            continue
        if chunk and (item is None or len(chunk) >= SENTENCES or characters >= CHARACTERS):
            yield chunk
            chunk, characters = [], 0
        if item is None:
            yield []
    if chunk:
        yield chunk


def with_pauses(items: Iterable[Item]) -> Iterator[Item | None]:
    """The items of a terminal or a slow pipe, with a None wherever they keep us waiting."""
    queue: Queue[Item | Exception] = Queue(SENTENCES)

    def read() -> None:
        try:
            for item in items:
                queue.put(item)
            queue.put(StopIteration())
        except Exception as error:
            queue.put(error)

    threading.Thread(target=read, daemon=True).start()
    item = queue.get()
    while not isinstance(item, Exception):
        yield item
        try:
            item = queue.get(timeout=PAUSE)
        except Empty:
            yield None
            item = queue.get()
    if not isinstance(item, StopIteration):
        raise item
