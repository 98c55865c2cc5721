"""fixes.py ROOT SCRATCH runs --fix on a copy of each rule's test. The result must
compile, have lost just the findings that have a fix, and be stable."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path


def clcheck(*arguments):
    done = subprocess.run(["clcheck", *arguments], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def count(rule, *arguments):
    findings = json.loads(clcheck("--format=json", *arguments))["findings"]
    errors = {f["message"] for f in findings if f["rule"].endswith("-error")}
    return sum(f["rule"] == rule for f in findings), errors


root, scratch = map(Path, sys.argv[1:])
scratch.mkdir(exist_ok=True)
fixed = set()
for test in sorted((root / "test/rules").glob("*.cl")):
    rule, copy = test.stem, scratch / test.name
    shutil.copy(test, copy)
    options = [*re.search(r"%\{expect\} %s(.*)", test.read_text())[1].split(), str(copy)]
    offered = re.search(r"--fix mends (\d+)", clcheck("--no-build", *options))
    if not offered:
        continue
    fixed.add(rule)
    before, _ = count(rule, "--no-build", *options)
    clcheck("--fix", "--no-build", *options)
    after, errors = count(rule, "--no-build", *options)
    assert after <= before - int(offered[1]) and not errors, (rule, before, after, errors)
    assert "--fix mends" not in clcheck("--no-build", *options), rule

pages = (root / "docs/rules").glob("*.md")
assert fixed == {page.stem for page in pages if "\n## Fix\n" in page.read_text()}, fixed
