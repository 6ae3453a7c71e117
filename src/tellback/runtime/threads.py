"""How many threads to run, and whether they have the cores to themselves."""

import functools
import math
import os
from pathlib import Path

from tellback.errors import InputError


def _container_cores() -> float:
    """The cgroup's quota (version 2, then 1), which the affinity mask does not show."""
    root = Path("/sys/fs/cgroup")
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        if all((root / name).is_file() for name in files):
            quota, period = " ".join((root / name).read_text() for name in files).split()
            return int(quota) / int(period) if quota.isdigit() else math.inf
    return math.inf


def usable_threads() -> int:
    """$TELLBACK_THREADS, or else the physical cores that this process may really use."""
    if chosen := os.environ.get("TELLBACK_THREADS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise InputError(f"TELLBACK_THREADS is {chosen!r}. Set it to a whole number from 1, or unset it.")
        return int(chosen)
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, math.ceil(min(allowed, psutil.cpu_count(logical=False) or allowed, _container_cores())))


@functools.cache
def machine_is_idle() -> bool:
    """Whether, when first asked, other work took less than half a core."""
    import psutil

    return sum(psutil.cpu_percent(0.06, percpu=True)) < 50
