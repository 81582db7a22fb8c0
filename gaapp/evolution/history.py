"""The snapshots of a run, thinned so that memory stays bounded."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Snapshot = TypeVar("Snapshot")


@dataclass(frozen=True)
class History(Generic[Snapshot]):
    """Every `stride`-th snapshot, from the first on, and always the latest."""

    capacity: int = 1000
    snapshots: tuple[Snapshot, ...] = ()
    stride: int = 1
    seen: int = 0

    def with_snapshot(self, snapshot: Snapshot) -> "History[Snapshot]":
        kept, stride = self.snapshots, self.stride
        if (self.seen - 1) % stride:  # the last one was there only for being the latest
            kept = kept[:-1]
        if len(kept) >= self.capacity:
            kept, stride = kept[::2], stride * 2
        return History(self.capacity, (*kept, snapshot), stride, self.seen + 1)
