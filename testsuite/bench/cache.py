"""Folders that are made once, and named after everything that went into them."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
ROOT = Path(os.environ.get("ARCPROF_CACHE") or CHECKOUT / ".cache").resolve() / "bench"

# 48 bits: short enough to read in a path, and far too many to collide in one cache.
KEY_DIGITS = 12


def digest(ingredients: Iterable[object]) -> str:
    """Hash plain values, whose repr() is the same in every process."""
    return hashlib.sha256(repr(list(ingredients)).encode()).hexdigest()[:KEY_DIGITS]


def digest_files(paths: Iterable[Path]) -> str:
    return digest((path.name, hashlib.sha256(path.read_bytes()).hexdigest())
                  for path in sorted(paths))


def entry(name: str, ingredients: Iterable[object], fill: Callable[[Path], None]) -> Path:
    """Return the folder for these ingredients, calling `fill` on it if it is new.

    A folder is filled in place, since builds record their own path.  A stamp written last tells
    it from one that an interrupted run left, and a lock lets several benchmarks share the cache.
    """
    folder = ROOT / f"{name}-{digest(ingredients)}"
    stamp = folder / ".complete"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            # Or a power cut could keep the stamp and lose the files.
            os.sync()
            stamp.touch()
    return folder
