"""pages.py ROOT checks that each rule has its page and its test, and runs the
page's examples. An example's first line may be "// clcheck OPTIONS"."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HOST_HEADERS = "#include <CL/cl.h>\n#include <stdio.h>\n#include <stdlib.h>\n"


def clcheck(*arguments, source=None):
    done = subprocess.run(["clcheck", *arguments], input=source, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def rules_reported(rule, example):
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
    if rule.startswith(("build-", "compile-")):
        continue
    ending, start = ("c", r"(?:void|int|cl_\w+) \w+\(") if "host-" in rule else ("cl", "kernel ")
    tests = (root / f"test/rules/{rule}.{ending}").read_text()
    cases = re.split(f"^(?={start})", tests, flags=re.M)[1:]
    firing = sum(bool(re.search(r"// (only \w+ )?(warning|error):", case)) for case in cases)
    assert 0 < firing <= len(cases) - firing, f"{rule}: {firing} of {len(cases)} cases fire"
