"""released.py, in a copy of a release's folder, checks that all that worked then still does."""

import json
import subprocess
import sys
from pathlib import Path

REPORTS = {
    "project": ["."],
    "recording": ["-p", "recording"],
    "targets": ["--target=sm_90,gfx1100", "--report", "--profile=nvidia", "plain/warns.cl"],
    "devices": ["devices"],
}


def clcheck(*words):
    command = ["clcheck", *words]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def fields(value, path=""):
    yield f"{path} ({type(value).__name__})"
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from fields(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, path)


def findings(report):
    return {(f["rule"], f["file"], f["line"]) for f in report.get("findings", [])}


def problems():
    for name, words in REPORTS.items():
        then = json.loads(Path(f"{name}.report.json").read_text())
        now = json.loads(clcheck(*words, "--format=json").stdout)
        for field in set(fields(then)) - set(fields(now)):
            yield f"{name} lacks the field {field}"
        for finding in findings(then) - findings(now):
            yield f"{name} lacks the finding {finding}"
    commands = [line.split() for line in Path("commands.txt").read_text().splitlines()]
    for rule in Path("rules.txt").read_text().split():
        commands += [["0", "explain", rule], ["0", "--no-build", f"--only={rule}", "draft.cl"]]
    for status, *words in commands:
        if (done := clcheck(*words)).returncode != int(status):
            yield f"{' '.join(words)}: exit status {done.returncode}\n{done.stdout}{done.stderr}"


sys.exit("\n".join(problems()) or None)
