"""Deletes barriers from the corpus, one at a time, and counts the races that are reported."""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BARRIER = re.compile(r"^[ \t]*barrier *\([^;()]*\) *;", re.MULTILINE)


def reported(clcheck: Path, project: Path, rule: str) -> set[tuple[str, ...]]:
    """Each finding as its place and that of its first note."""
    command = [str(clcheck), "--no-build", "--no-cache", f"--only={rule}", "--format=sarif"]
    done = subprocess.run([*command, "-p", "."], cwd=project, stdout=subprocess.PIPE)
    return {
        tuple(
            json.dumps(place["physicalLocation"], sort_keys=True)
            for place in result["locations"] + result.get("relatedLocations", [])[:1]
        )
        for result in json.loads(done.stdout)["runs"][0]["results"]
        if result["ruleId"] == rule
    }


def outcomes(clcheck: Path, project: Path, file: Path) -> Iterator[bool]:
    """For the first, middle and last barrier, unless an #if leaves it out."""
    text = file.read_text("latin1")

    def replace(barrier: re.Match[str], statement: str) -> None:
        lines = "\n" * barrier[0].count("\n")
        changed = text[: barrier.start()] + statement + lines + text[barrier.end() :]
        file.write_text(changed, "latin1")

    before = reported(clcheck, project, "data-race")
    barriers = list(BARRIER.finditer(text))
    for index in sorted({0, len(barriers) // 2, len(barriers) - 1}):
        replace(barriers[index], "undeclared;")
        if reported(clcheck, project, "compile-error"):
            replace(barriers[index], ";")
            yield bool(reported(clcheck, project, "data-race") - before)
    file.write_text(text, "latin1")


def outcomes_in(clcheck: Path, original: Path) -> Iterator[bool]:
    entries: Any = json.loads((original / "compile_commands.json").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(original, Path(scratch, original.name)))
        for file in sorted(project.rglob("*.cl")):
            name = str(file.relative_to(project))
            users = [entry for entry in entries if name in entry["arguments"]]
            if users and BARRIER.search(file.read_text("latin1")):
                first = {**users[0], "directory": str(project)}
                (project / "compile_commands.json").write_text(json.dumps([first]))
                yield from outcomes(clcheck, project, file)


def report(clcheck: Path, projects: list[Path]) -> None:
    print("| Project | Barriers deleted | Reported as a race |\n|---|---|---|")
    every: list[bool] = []
    for project in projects:
        if own := list(outcomes_in(clcheck, project)):
            print(f"| {project.name} | {len(own)} | {sum(own)} |", flush=True)
            every += own
    print(f"| All | {len(every)} | {sum(every)} |")
