#!/usr/bin/env python3
"""wheels.py PREFIX FOLDER packs an installed clcheck into a wheel for this machine.

It is also the build backend of pyproject.toml, and so needs nothing but Python.
"""

import base64
import csv
import hashlib
import io
import platform
import subprocess
import sys
import zipfile
from pathlib import Path


def write_wheel(folder: Path, name: str, version: str, tag: str, files: dict[str, Path]) -> Path:
    """The files are given by their names within the wheel."""
    wheel = folder / f"{name}-{version}-py3-none-{tag}.whl"
    info = f"{name}-{version}.dist-info"
    texts = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        "Summary: Offline compiler and static linter for OpenCL kernels\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nGenerator: clcheck\nRoot-Is-Purelib: false\n"
        f"Tag: py3-none-{tag}\n",
    }
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for inside in [*files, *texts]:
            if inside in files:
                archive.write(files[inside], inside)
            else:
                archive.writestr(inside, texts[inside])
            contents = files[inside].read_bytes() if inside in files else texts[inside].encode()
            digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
            rows.writerow([inside, f"sha256={digest.decode()}", len(contents)])
        rows.writerow([f"{info}/RECORD", "", ""])
        archive.writestr(f"{info}/RECORD", record.getvalue())
    return wheel


def version_of(prefix: Path) -> str:
    said = subprocess.check_output([prefix / "bin/clcheck", "--version"], text=True)
    return said.split()[1]


def pack(prefix: Path, folder: Path, system: str) -> Path:
    """An installer puts the same tree below its own prefix, so clcheck starts with no Python."""
    version = version_of(prefix)
    files = {}
    for path in sorted(path for path in prefix.rglob("*") if path.is_file()):
        below = path.relative_to(prefix)
        inside = f"scripts/{path.name}" if below.parts[0] == "bin" else f"data/{below}"
        files[f"clcheck-{version}.data/{inside}"] = path
    return write_wheel(folder, "clcheck", version, f"{system}_{platform.machine()}", files)


def build_wheel(folder: str, *_: object, **__: object) -> str:
    """pre-commit installs a hook's repository before the wheel that the user names.

    This one adds nothing, and depends on nothing: no index has a clcheck of ours.
    """
    return write_wheel(Path(folder), "clcheck_hook", "0", "any", {}).name


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(pack(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), "linux"))
