"""unstated.py FOLDER COUNT [FIRST] compares clcheck with Oclgrind where no launch is stated.

Each generated kernel is written for one group size, which only its tile shows. Oclgrind runs it
in two sensible launches. A race or divergence there that clcheck does not report is a miss. A
finding that neither those launches nor its own reproducer shows is a false alarm.
"""

import collections
import json
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_MISSED = 0.1
EVIDENCE = {"data-race": "data race", "barrier-divergence": "divergence"}
PARAMETERS = "global const int *in, global const float *x, global int *out, int n"
IDS = "int l = get_local_id(0), g = get_global_id(0), sum = 0;"
# Oclgrind has no sub-groups. These mean the same for sub-groups of 8, and order nothing.
SUB_GROUPS = """#ifdef OCLGRIND
#define get_sub_group_id() (get_local_id(0) / 8)
#define get_sub_group_local_id() (get_local_id(0) % 8)
#define sub_group_shuffle_xor(id, mask) ((id) ^ (mask))
#endif
"""


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.size = self.rng.choice([16, 16, 64, 256])
        self.has_sub_groups = self.rng.random() < 0.2
        self.helpers = []
        self.stores = 0

    def element(self, counters):
        v = self.rng.choice(counters or ["1"])
        indices = ["l"] * 4 + ["S - 1 - l", "l ^ 1", "(l + 1) % S", "0", f"(l + {v}) % S"]
        if self.has_sub_groups:
            indices += ["get_sub_group_id()", "sub_group_shuffle_xor(l, 2)"]
        return f"tile[{self.rng.choice(indices)}]"

    def test(self, counters):
        tests = ["l == 0", "l < S / 2", "g < n", "n > 100", "get_group_id(0) == 1", "in[g] > 5",
                 "in[g] == -1", "in[get_group_id(0)] > 2", "x[g] * x[g] < 0.5f"]
        tests += [f"{v} % 2" for v in counters]
        if self.has_sub_groups:
            tests += ["get_sub_group_local_id() == 0", "get_sub_group_id() == 1"]
        return self.rng.choice(tests)

    def loop(self, counters):
        loops = ["0; {v} < 3; {v}++", "S / 2; {v} > 0; {v} >>= 1"]
        if not counters:
            loops += ["0; {v} < n; {v} += S", "l; {v} < n; {v} += S", "0; {v} < n / 16; {v}++"]
        if not counters and self.size == 16:
            loops.append("0; {v} < 500; {v}++")
        v = f"i{len(counters)}"
        header = self.rng.choice(loops).format(v=v)
        return f"for (int {v} = {header}) {{\n{self.block([*counters, v], 4)}\n}}"

    def helper(self, counters):
        body = self.block(counters, 3)
        name = f"helper{len(self.helpers)}"
        more = "".join(f", int {v}" for v in counters)
        self.helpers.append(
            f"int {name}(local int *tile, {PARAMETERS}{more}) {{\n{IDS}\n{body}\nreturn sum;\n}}\n"
        )
        return f"sum += {name}({', '.join(['tile, in, x, out, n', *counters])});"

    def statement(self, counters):
        kind = self.rng.random()
        if kind < 0.22:
            return f"sum += {self.element(counters)};"
        if kind < 0.42:
            # No two stores have one value, which would make their race harmless.
            self.stores += 1
            value = " + ".join([f"1000 * {self.stores} + g", *(f"100000 * {v}" for v in counters)])
            return f"{self.element(counters)} = {value};"
        if kind < 0.74 or len(counters) > 1:
            return "barrier(CLK_LOCAL_MEM_FENCE);"
        if kind < 0.84:
            return f"if ({self.test(counters)}) {{\n{self.block(counters, 2)}\n}}"
        return self.helper(counters) if kind < 0.88 else self.loop(counters)

    def block(self, counters, most):
        return "\n".join(self.statement(counters) for _ in range(self.rng.randint(1, most)))

    def source(self):
        body = self.block([], 6)
        return f"""#define S {self.size}
{SUB_GROUPS}{"".join(self.helpers)}
kernel void k({PARAMETERS}) {{
local int tile[S];
{IDS}
tile[l] = g;
barrier(CLK_LOCAL_MEM_FENCE);
sum = tile[S - 1 - l];
barrier(CLK_LOCAL_MEM_FENCE);
{body}
out[g] = sum;
}}
"""


def oclgrind(folder, *arguments):
    command = ["oclgrind-kernel", "--max-errors", "100000", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


def truth_of(folder, made):
    count = 3 * made.size
    said = ""
    for n in (count - 3, 8 * made.size):
        integers = " ".join(str(made.rng.randint(-1, 9)) for _ in range(count))
        reals = " ".join(f"{made.rng.uniform(-1, 1):.3f}" for _ in range(count))
        (folder / "launch.sim").write_text(
            f"k.cl\nk\n{count} 1 1\n{made.size} 1 1\n<size={4 * count} int> {integers}\n"
            f"<size={4 * count} float> {reals}\n<size={4 * count} int fill=0>\n<size=4 int> {n}\n"
        )
        said += oclgrind(
            folder, "--data-races", "--build-options", "-cl-opt-disable -DOCLGRIND", "launch.sim"
        )
    return said


def judge(seed):
    folder = Path(sys.argv[1], str(seed))
    folder.mkdir(parents=True)
    made = Generator(seed)
    (folder / "k.cl").write_text(made.source())
    truth = truth_of(folder, made)
    options = ["-cl-std=CL2.0", "--sub-group-size=8"] if made.has_sub_groups else ["--repro=."]
    lint = ["clcheck", "--no-build", "--format=json", "--only=" + ",".join(EVIDENCE), *options]
    report = json.loads(subprocess.run([*lint, "k.cl"], cwd=folder, capture_output=True).stdout)
    assert all(finding["rule"] in EVIDENCE for finding in report["findings"]), folder
    reported = {finding["rule"] for finding in report["findings"]}
    verdicts = report["programs"][0]["kernels"][0]["verdicts"]

    # Oclgrind's account of what follows a divergence means nothing.
    diverges = "divergence" in truth or "barrier-divergence" in reported
    rule = "barrier-divergence" if diverges else "data-race"
    if EVIDENCE[rule] in truth:
        if verdicts[rule] == "proved":
            return "wrongly proved"
        return "found" if rule in reported else "missed"
    if rule not in reported:
        return "gave up" if report["gaps"] else "quiet"
    for launch in folder.glob(f"*{rule}*.sim"):
        command = re.search(r"run: oclgrind-kernel (.*)", launch.read_text())[1]
        if EVIDENCE[rule] in oclgrind(folder, *command.split()):
            return "reproduced"
    return "false alarm"


first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
seeds = range(first, first + int(sys.argv[2]))
with ThreadPoolExecutor(2) as pool:
    outcomes = dict(zip(seeds, pool.map(judge, seeds)))
tally = collections.Counter(outcomes.values())
for seed, outcome in outcomes.items():
    if outcome not in ("found", "quiet", "reproduced"):
        print(f"{seed}: {outcome}")
print(dict(tally))
assert tally["found"] and tally["quiet"], "the kernels are all of one kind"
assert not tally["false alarm"] and not tally["wrongly proved"]
assert tally["missed"] <= MOST_MISSED * (tally["found"] + tally["missed"])
