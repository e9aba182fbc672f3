"""Models stay on their device within a memory budget. The one unused for longest goes first."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch

_SHARE_FOR_WEIGHTS = 0.7  # the rest is for activations, and on a CPU for Rasa


@dataclass
class _Resident:
    size: int
    evict: Callable[[], None]
    used: float


class Residence:
    def __init__(self, budget: float) -> None:
        self.budget = budget
        self._residents: dict[object, _Resident] = {}
        self._lock = threading.Lock()

    def admit(self, model: object, size: int, evict: Callable[[], None]) -> None:
        """A model larger than the whole budget still loads, alone. A pass that is running keeps its weights."""
        with self._lock:
            self._residents.pop(model, None)
            for other in sorted(self._residents, key=lambda other: self._residents[other].used):
                if size + sum(resident.size for resident in self._residents.values()) > self.budget:
                    self._residents.pop(other).evict()
            self._residents[model] = _Resident(size, evict, time.monotonic())

    def used(self, model: object) -> None:
        if resident := self._residents.get(model):
            resident.used = time.monotonic()


@cache
def residence_on(device: str) -> Residence:
    if stated := os.environ.get("ASKWHY_MEMORY_GB"):
        return Residence(float(stated) * 2**30)
    if device.startswith("cuda"):
        return Residence(_SHARE_FOR_WEIGHTS * torch.cuda.mem_get_info(device)[1])
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # a container's limit
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return Residence(_SHARE_FOR_WEIGHTS * memory)
