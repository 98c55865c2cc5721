#!/usr/bin/env python3
"""Runs clcheck beside its peers, and prints tables for docs/performance.md and accuracy.md."""

import argparse
import json
import os
import re
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import corpus
import deletions
import editor
import growth
from timing import Command, cost, seconds

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent.parent / "docs"
CLANG = ["clang-22", "-fsyntax-only"]
TIDY = ["clang-tidy-22", "--quiet", "--config={Checks: '-*,bugprone-*,clang-analyzer-core.*'}"]
PARTS = ["small", "corpus", "build", "compile", "growth", "editor", "deletions"]


def entries_in(project: Path) -> Any:
    return json.loads((project / "compile_commands.json").read_text())


def commands_in(project: Path) -> Iterator[list[str]]:
    """Clang's arguments for each program. The file is the last."""
    for entry in entries_in(project):
        yield entry["arguments"][1:]


class Bench:
    def __init__(self, build: Path, kernels: list[Path]) -> None:
        self.clcheck = build / "bin/clcheck"
        self.folder = build / "bench"
        self.lint: Command = [self.clcheck, "--no-build", "--no-cache", "-j1"]
        self.kernels = kernels

    def good_examples(self) -> Iterator[Path]:
        (self.folder / "small").mkdir(parents=True, exist_ok=True)
        for page in sorted(DOCS.glob("rules/*.md")):
            good = re.findall(r"```c\n(.*?)```", page.read_text(), re.DOTALL)[-1]
            if not page.name.startswith("host-") and not good.startswith("// clcheck"):
                file = self.folder / "small" / f"{page.stem}.cl"
                file.write_text(good)
                yield file

    def small(self) -> None:
        kernels = self.kernels or list(self.good_examples())
        own, clang = [], []
        for file in kernels:
            parse: Command = [*CLANG, "-cl-std=CL1.2", file]
            rounds = [(seconds([*self.lint, file]), seconds(parse)) for _ in range(5)]
            own.append(1000 * statistics.median(first for first, _ in rounds))
            clang.append(1000 * statistics.median(second for _, second in rounds))
        peak = max(cost([*self.lint, file]).megabytes for file in kernels)
        mine, theirs = statistics.median(own), statistics.median(clang)
        print("| Kernels | clcheck | Clang | Ratio | Peak memory |\n|---|---|---|---|---|")
        print(f"| {len(own)} | {mine:.0f} ms | {theirs:.0f} ms | {mine / theirs:.2f} | ", end="")
        print(f"{peak:.0f} MB |")

    def corpus(self) -> None:
        projects = [corpus.unpacked(self.folder, name) for name in corpus.PROJECTS]
        programs = [(project, command) for project in projects for command in commands_in(project)]
        print("| Project | Programs | clcheck | Clang | Ratio | Peak memory |")
        print("|---|---|---|---|---|---|")

        def row(name: str, count: int, own: float, clang: float, peak: float) -> None:
            print(f"| {name} | {count} | {own:.1f} s | {clang:.1f} s | {own / clang:.2f} ", end="")
            print(f"| {peak:.0f} MB |")

        own = clang = peak = 0.0
        for project in projects:
            mine = cost([*self.lint, "-p", project])
            parses = [seconds([*CLANG, *command], project) for command in commands_in(project)]
            row(project.name, len(parses), mine.seconds, sum(parses), mine.megabytes)
            own, clang, peak = own + mine.seconds, clang + sum(parses), max(peak, mine.megabytes)
        row("All", len(programs), own, clang, peak)

        cores = len(os.sched_getaffinity(0))
        entries = [entry for project in projects for entry in entries_in(project)]
        (self.folder / "all").mkdir(exist_ok=True)
        (self.folder / "all/compile_commands.json").write_text(json.dumps(entries))
        wide = seconds([*self.lint, f"-j{cores}", "-p", self.folder / "all"])
        print(f"\nOn {cores} cores: {wide:.1f} s, which is {own / wide:.2f} times as fast.")

        # It is stopped once the answer is plain, since it could go on for long.
        tidy, done = 0.0, 0
        while done < len(programs) and tidy < 5 * own:
            project, (*options, file) = programs[done]
            tidy += seconds([*TIDY, file, "--", *options], project)
            done += 1
        print(f"clang-tidy: {tidy:.0f} s for {done} of the {len(programs)} programs; ", end="")
        print(f"the ratio is {'' if done == len(programs) else 'below '}{own / tidy:.2f}.")

    def build(self) -> None:
        project = corpus.unpacked(self.folder, "darktable")
        options = f"-cl-std=CL1.2 -cl-fast-relaxed-math -I {project}"
        check: Command = [self.clcheck, "--no-cache", "-j1", "--device=Portable", "-p", project]
        loop: Command = [sys.executable, HERE / "bare_build.py", project, options]
        rounds = [(seconds(check), seconds(loop)) for _ in range(9)]
        own, bare = (statistics.median(times) for times in zip(*rounds))
        print("| clcheck | `clBuildProgram` alone | Ratio |\n|---|---|---|")
        print(f"| {own:.1f} s | {bare:.1f} s | {own / bare:.2f} |")

    def compile(self) -> None:
        """Clang links the same bitcode, optimises as much, and generates code too.

        Clang cannot make PTX of libclc's exp and images. So for sm_90 it stops at the optimised
        IR, and its back end is then timed on clcheck's, less the time that it takes to start.
        """
        project = corpus.unpacked(self.folder, "darktable")
        cache = (self.folder.parent / "CMakeCache.txt").read_text()
        folders = dict(re.findall(r"^CLCHECK_(LIBCLC|ROCM)_DIR:\w+=(.*)", cache, re.MULTILINE))
        machines = {
            "sm_90": ["--target=nvptx64-nvidia-nvcl", "-march=sm_90", "-S", "-emit-llvm"],
            "gfx1100": ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-c"],
        }
        libraries = {
            "sm_90": [f"{folders['LIBCLC']}/nvptx64--.bc"],
            "gfx1100": [f"{folders['LIBCLC']}/amdgcn-amd-amdhsa.bc"]
            + [f"{folders['ROCM']}/{name}.bc" for name in ("opencl", "ockl", "ocml")],
        }
        output = self.folder / "compiled"
        print("| Target | clcheck | Clang | Ratio |\n|---|---|---|---|")

        def row(name: str, own: float, theirs: float) -> None:
            print(f"| {name} | {own:.1f} s | {theirs:.1f} s | {own / theirs:.2f} |", flush=True)

        generate: Command = ["clang-22", *machines["sm_90"][:-1], "-O3", "-nogpulib", "-w"]
        generate = [*generate, "-Xclang", "-disable-llvm-passes", "-o", self.folder / "ptx"]
        generate = [*generate, "-x", "ir"]
        for target, machine in machines.items():
            clang: list[str | Path] = ["clang-22", *machine, "-O3", "-nogpulib", "-w", "-o", output]
            for library in libraries[target]:
                clang += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", library]
            build: Command = [self.clcheck, "compile", "--no-cache", "-j1", "--fail-on=error"]
            if "-emit-llvm" in machine:
                build = [*build, "--emit=llvm"]
            own = theirs = back_end = 0.0
            for _, _, *command in commands_in(project):
                own += seconds([*build, f"--target={target}", "-o", output, *command], project, [0])
                if "-emit-llvm" in machine:
                    back_end += seconds([*generate, output], project, [0])
                    back_end -= seconds([*generate, os.devnull], project, [0])
                theirs += seconds([*clang, *command], project, [0])
            row(target, own, theirs + back_end)
            if back_end:
                row(f"{target}, with no PTX from Clang", own, theirs)

    def deletions(self) -> None:
        projects = [corpus.unpacked(self.folder, name) for name in corpus.PROJECTS]
        deletions.report(self.clcheck, projects)

    def growth(self) -> None:
        growth.report(self.lint)

    def editor(self) -> None:
        large = corpus.unpacked(self.folder, "darktable") / "basic.cl"
        editor.report(self.clcheck, [DOCS / "examples/blur.cl", large])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--kernels", nargs="+", type=Path, default=[], help="other small kernels")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(unknown)}")
    bench = Bench(given.build.resolve(), given.kernels)
    for part in given.parts or PARTS:
        print(f"\n## {part}\n", flush=True)
        getattr(bench, part)()


if __name__ == "__main__":
    main()
