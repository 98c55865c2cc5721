"""expect.py FILE OPTIONS... lints FILE and compares the report with its marks.

    // warning: TEXT    a finding on this line whose message holds TEXT
    // error: TEXT      the same, of severity error
    // note: TEXT       a note on this line
    // gap: TEXT        a gap on this line
    // verdict: NAME=VERDICT...   on the line that names a kernel

A line may hold several marks. Every finding and gap needs a mark, so all unmarked
code must stay quiet, and not because the analysis gave up on it. Kernels that are not
compiled, for an error or an #if, need none. Marks after "only NAME" count only if
-DNAME is given.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

path, *options = sys.argv[1:]
build = [] if any(o.startswith("--device") for o in options) else ["--no-build"]
done = subprocess.run(["clcheck", "--format=json", *build, *options, path], stdout=subprocess.PIPE)
report = json.loads(done.stdout)
findings = report["findings"]
notes = [note for finding in findings for note in finding["notes"]]
gaps = [gap for gap in report["gaps"] if "not compile" not in gap["reason"]]
verdicts = {k["name"]: k["verdicts"] for p in report["programs"] for k in p["kernels"]}
problems = [] if done.returncode == bool(findings) else [f"exit status {done.returncode}"]

for number, line in enumerate(Path(path).read_text().splitlines(), 1):
    marks = re.findall(r"// (?:only (\w+) )?(warning|error|note|gap|verdict): (.*?)(?= //|$)", line)
    for condition, kind, text in marks:
        if condition and f"-D{condition}" not in options:
            continue
        if kind == "verdict":
            actual = verdicts[re.search(r"void (\w+)\(", line)[1]]
            for name, verdict in (pair.split("=") for pair in text.split()):
                if actual[name] != verdict:
                    problems.append(f"{number}: {name} is {actual[name]}, expected {verdict}")
            continue
        if kind == "gap":
            left = [gap for gap in gaps if gap["line"] != number or text not in gap["reason"]]
            if left == gaps:
                problems.append(f"{number}: missing gap: {text}")
            gaps = left
            continue
        pool = notes if kind == "note" else findings
        matches = [
            entry
            for entry in pool
            if entry["line"] == number
            and text in f"{entry['message']} [{entry.get('rule')}]"
            and entry.get("severity", "note") == kind
        ]
        if matches:
            pool.remove(matches[0])
        else:
            problems.append(f"{number}: missing {kind}: {text}")
            problems += [f"    seen: {e['message']}" for e in pool if e["line"] == number]

for finding in findings:
    problems.append("{line}: unexpected {severity}: {message} [{rule}]".format(**finding))
    problems += [f"    {note['line']}: {note['message']}" for note in finding["notes"]]
problems += ["{line}: unexpected gap: {reason}".format(**gap) for gap in gaps]
sys.exit("\n".join(problems) or None)
