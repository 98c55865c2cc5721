"""pages.py ROOT checks that each rule has its page and its test, and runs the
page's examples. An example's first line may be "// clcheck OPTIONS", or "// clcheck record"
for an application."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HOST_HEADERS = "#include <CL/cl.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
RECORDED = "// clcheck record"


def clcheck(*arguments, source=None):
    done = subprocess.run(["clcheck", *arguments], input=source, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def rules_recorded(example):
    with tempfile.TemporaryDirectory() as folder:
        command = ["clang", "-w", "-xc", "-", "-lOpenCL", f"-o{folder}/app"]
        subprocess.run(command, input=HOST_HEADERS + example, text=True, check=True)
        report = Path(folder, "report.json")
        clcheck("record", "--format=json", f"--output={report}", "-o", f"{folder}/recording",
                "--", f"{folder}/app")
        return {finding["rule"] for finding in json.loads(report.read_text())["findings"]}


def rules_reported(rule, example):
    if example.startswith(RECORDED):
        return rules_recorded(example)
    stated = re.match(r"// clcheck (.*)", example)
    options = stated[1].split() if stated else []
    if not rule.startswith("build-"):
        options.append("--no-build")
    with tempfile.NamedTemporaryFile("w", suffix=".c") as host:
        print(HOST_HEADERS + example, file=host, flush=True)
        file = host.name if rule.startswith("host-") else "-"
        report = json.loads(clcheck("--format=json", *options, file, source=example))
    return {finding["rule"] for finding in report["findings"]}


root = Path(sys.argv[1])
rules = re.findall(r"^  ([a-z-]+) ", clcheck("explain"), re.MULTILINE)
assert sorted(rules) == sorted(page.stem for page in (root / "docs/rules").glob("*.md"))
for rule in rules:
    page = (root / f"docs/rules/{rule}.md").read_text()
    assert clcheck("explain", rule) == page, rule
    bad, good = re.findall(r"```c\n(.*?)```", page, re.DOTALL)
    assert rules_reported(rule, bad) == {rule}, f"{rule}: bad example"
    assert not rules_reported(rule, good), f"{rule}: good example"
    if bad.startswith(RECORDED):
        assert (root / f"test/record/{rule}.test").exists()
    if rule.startswith(("build-", "compile-")) or bad.startswith(RECORDED):
        continue
    ending, start = ("c", r"(?:void|int|cl_\w+) \w+\(") if "host-" in rule else ("cl", "kernel ")
    tests = (root / f"test/rules/{rule}.{ending}").read_text()
    cases = re.split(f"^(?={start})", tests, flags=re.M)[1:]
    firing = sum(bool(re.search(r"// (only \w+ )?(warning|error):", case)) for case in cases)
    assert 0 < firing <= len(cases) - firing, f"{rule}: {firing} of {len(cases)} cases fire"
