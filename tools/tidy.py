#!/usr/bin/env python3
"""tidy.py CLANG_TIDY BUILD runs clang-tidy on every source file of a finished build.

A pass is remembered under a hash of everything that the file includes, so that
only what changed is checked again, even in another clone.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "clcheck-tidy")


def included_files(build: Path) -> dict[str, list[Path]]:
    """For each object file, what Ninja saw it read."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    records = (record.splitlines() for record in listing.strip().split("\n\n"))
    return {
        heading.split(": #deps")[0]: [build / path.strip() for path in paths]
        for heading, *paths in records
    }


@cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def compiler_flags(command: str) -> list[str]:
    """Without the precompiled header, which would hide a missing include."""
    command = re.sub(r"-Xclang -include(-pch)? -Xclang (\"[^\"]*\"|\S+)", "", command)
    words = shlex.split(command)
    return words[1 : words.index("-o")]


def check(tidy: str, entry: dict[str, str], inputs: list[Path], setup: bytes) -> bool:
    flags = compiler_flags(entry["command"])
    key = hashlib.sha256(setup + " ".join(flags).replace(str(ROOT), "").encode())
    for path in inputs:
        if not path.name.startswith("cmake_pch"):
            key.update(digest(path))
    marker = PASSES / key.hexdigest()
    if marker.exists():
        return True
    done = subprocess.run(
        [tidy, "--quiet", entry["file"], "--", *flags], capture_output=True, text=True
    )
    if done.returncode:
        print(done.stdout or done.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> None:
    tidy, build = sys.argv[1], Path(sys.argv[2])
    PASSES.mkdir(parents=True, exist_ok=True)
    setup = subprocess.check_output([tidy, "--version"]).split(b"Host")[0]
    setup += digest(ROOT / ".clang-tidy")
    inputs = included_files(build)
    database: list[dict[str, str]] = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in database if entry["file"].endswith(".cpp")]

    def run(entry: dict[str, str]) -> bool:
        words = shlex.split(entry["command"])
        return check(tidy, entry, inputs[words[words.index("-o") + 1]], setup)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(run, entries))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    sys.exit(not results or not all(results))


if __name__ == "__main__":
    main()
