#!/usr/bin/env python3
"""portable.py BUILD makes a tarball and a wheel that need only glibc 2.28.

BUILD is a configured build of this machine's. It gives the bitcode libraries and the OpenCL
headers, which depend on no C library, and gets the packages. All else comes from conda-forge.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

import wheels

ROOT = Path(__file__).resolve().parents[2]
GLIBC = (2, 28)
PACKAGES = """clangxx=22 clangdev=22 llvmdev=22 lld=22 sysroot_linux-64=2.28 libz3 spirv-tools
zlib zstd libxml2-devel actionlint""".split()
# What glibc itself consists of.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread))\.so\.\d+")
# Their archives and headers are linked in.
STATIC = ["llvmdev", "clangdev", "lld", "libstdcxx", "libgcc"]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def build(native: Path, folder: Path, tools: Path) -> Path:
    """Returns the prefix that it has installed into."""
    text = (native / "CMakeCache.txt").read_text()
    cache = dict(re.findall(r"^([\w-]+):\w+=(.*)", text, re.MULTILINE))
    # The system's include folder would bring its C library along.
    headers = folder / "include"
    shutil.copytree(Path(cache["CLCHECK_OPENCL_INCLUDE_DIR"], "CL"), headers / "CL",
                    dirs_exist_ok=True)
    settings = {
        "CMAKE_PREFIX_PATH": tools,
        "CMAKE_C_COMPILER": tools / "bin/clang",
        "CMAKE_CXX_COMPILER": tools / "bin/clang++",
        "CMAKE_INSTALL_RPATH": "$ORIGIN/../lib/clcheck",
        # Without Clang's configuration file, which would add this folder to the run path.
        "CMAKE_EXE_LINKER_FLAGS": link_flags(tools),
        "CMAKE_MODULE_LINKER_FLAGS": link_flags(tools),
        "CLCHECK_SPIRV_TOOLS": tools / "lib/libSPIRV-Tools-shared.so",
        "CLCHECK_OPENCL_INCLUDE_DIR": headers,
        **{name: cache[name] for name in ("CLCHECK_LIBCLC_DIR", "CLCHECK_ROCM_DIR")},
        "CLCHECK_libclc-22_LICENSE": cache["CLCHECK_libclc-22_LICENSE"],
        # Of this one, conda-forge's build is linked and not Debian's.
        "CLCHECK_spirv-tools_LICENSE": "",
    }
    run("cmake", "-S", ROOT, "-B", folder / "build", "-G", "Ninja",
        *(f"-D{name}={value}" for name, value in settings.items()))
    run("cmake", "--build", folder / "build", "--parallel", str(len(os.sched_getaffinity(0))))
    prefix = folder / "prefix"
    shutil.rmtree(prefix, ignore_errors=True)
    run("cmake", "--install", folder / "build", "--strip", "--prefix", prefix)
    return prefix


def link_flags(tools: Path) -> str:
    sysroot = tools / "x86_64-conda-linux-gnu/sysroot"
    return f'--no-default-config "--sysroot={sysroot}" "-L{tools}/lib"'


def binaries_in(prefix: Path) -> Iterator[Path]:
    yield from (prefix / "bin").iterdir()
    yield from (prefix / "lib/clcheck").glob("*.so*")


def headers_of(binary: Path) -> str:
    return subprocess.check_output(["objdump", "--private-headers", binary], text=True)


def add_libraries(prefix: Path, tools: Path) -> set[str]:
    """Copies Z3 and all that is needed beside glibc. conda's libraries look in their own folder."""
    pending = ["libz3.so"]
    for binary in binaries_in(prefix):
        pending += re.findall(r"NEEDED +(\S+)", headers_of(binary))
    copied: set[str] = set()
    while pending:
        name = pending.pop()
        if name not in copied and not SYSTEM.fullmatch(name):
            copied.add(name)
            copy = prefix / "lib/clcheck" / name
            run("strip", "--strip-debug", "-o", copy, tools / "lib" / name)
            pending += re.findall(r"NEEDED +(\S+)", headers_of(copy))
    return copied


def add_licences(prefix: Path, tools: Path, libraries: set[str]) -> None:
    wanted = {f"lib/{name}" for name in libraries}
    for listing in (tools / "conda-meta").glob("*.json"):
        package = json.loads(listing.read_text())
        if package["name"] in STATIC or wanted.intersection(package["files"]):
            into = prefix / "share/doc/clcheck/licenses" / package["name"]
            into.mkdir(parents=True)
            (into / "README").write_text(
                f"{package['name']} {package['version']} from conda-forge: {package['license']}\n"
            )
            texts = Path(package["extracted_package_dir"], "info/licenses")
            if texts.exists():
                shutil.copytree(texts, into, dirs_exist_ok=True)
            else:
                for name in package["files"]:
                    if name.startswith("share/licenses/"):
                        shutil.copy(tools / name, into)
            if len(list(into.iterdir())) < 2:
                sys.exit(f"portable.py: no text of the licence of {package['name']} is found")


def check(prefix: Path) -> None:
    for binary in binaries_in(prefix):
        headers = headers_of(binary)
        for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", headers):
            if (int(major), int(minor)) > GLIBC:
                sys.exit(f"portable.py: {binary} needs glibc {major}.{minor}")
        for path in re.findall(r"R(?:UN)?PATH +(\S+)", headers):
            if not all(entry.startswith("$ORIGIN") for entry in path.split(":")):
                sys.exit(f"portable.py: {binary} looks for libraries in {path}")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if platform.machine() != "x86_64" or not shutil.which("micromamba"):
        sys.exit("portable.py: the tarball and the wheel need x86-64, and micromamba on the PATH")
    native = Path(sys.argv[1]).resolve()
    folder = native / "portable"
    tools = folder / "tools"
    run("micromamba", "install" if (tools / "conda-meta").exists() else "create", "--yes",
        "--quiet", "--prefix", tools, "--override-channels", "--channel=conda-forge", *PACKAGES)
    run(tools / "bin/actionlint", *ROOT.glob(".github/workflows/*"), *ROOT.glob("docs/*/*.yml"))
    prefix = build(native, folder, tools)
    add_licences(prefix, tools, add_libraries(prefix, tools))
    check(prefix)
    name = f"clcheck-{wheels.version_of(prefix)}-linux-{platform.machine()}"
    with tarfile.open(native / f"{name}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(prefix, name)
    print(archive.name, wheels.pack(prefix, native, "manylinux_{}_{}".format(*GLIBC)), sep="\n")


if __name__ == "__main__":
    main()
