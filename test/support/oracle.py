"""oracle.py FOLDER COUNT compares clcheck with Oclgrind on generated kernels.

The launch is fully stated and no index depends on data, so Oclgrind's one run
shows the truth. A proof must mean that it is silent, and a fault that it is not.
"""

import collections
import json
import random
import subprocess
import sys
from pathlib import Path

SIZE, GROUPS, LENGTH = 8, 2, 64
EVIDENCE = {
    "data-race": "data race",
    "barrier-divergence": "divergence",
    "out-of-bounds": "Invalid ",
}
LOOPS = [
    "for (int {v} = 0; {v} < 3; {v}++)",
    "for (int {v} = 0; {v} < n; {v}++)",
    "for (int {v} = 4; {v} > 0; {v} >>= 1)",
    "for (int {v} = 4; {v} > 0; {v} /= 2)",
    "for (int {v} = 1; {v} < 8; {v} *= 2)",
    "for (int {v} = l; {v} < 16; {v} += get_local_size(0))",
    "for (int {v} = l; {v} < 12; {v} += 8)",
]


def statement(rng, counters):
    v = rng.choice(counters or ["n"])
    indices = ["l"] * 5 + [
        "l + 1", "7 - l", "l ^ 1", "l + 8", "2 * l", "(l + 1) % 8", "l + 56", "l * 9 + 1", "0",
        f"l + {v}", f"l + 8 * {v}", f"l + 8 * ({v} & 1)", v,
    ]

    def element():
        if rng.random() < 0.7:
            return f"tile[{rng.choice(indices)}]"
        return f"out[{rng.choice(['g', 'g', 'base + ' + rng.choice(indices)])}]"

    kind = rng.random()
    if kind < 0.25:
        return f"sum += {element()};"
    if kind < 0.45:
        # No two stores have one value, which would make their race harmless.
        return f"{element()} = 1000 * ++serial + g;"
    if kind < 0.72 or len(counters) > 1:
        flags = ["LOCAL_MEM_FENCE | CLK_GLOBAL"] * 3 + ["LOCAL"]
        return f"barrier(CLK_{rng.choice(flags)}_MEM_FENCE);"
    if kind < 0.84:
        test = rng.choice([f"l < {v}", "l == 0", f"{v} == 1", "g < 16", "l % 2", "base == 0"])
        return f"if ({test}) {{ {block(rng, counters, 2)} }}"
    name = f"i{len(counters)}"
    return f"{rng.choice(LOOPS).format(v=name)} {{ {block(rng, [*counters, name], 4)} }}"


def block(rng, counters, most):
    return "\n  ".join(statement(rng, counters) for _ in range(rng.randint(1, most)))


def kernel(seed):
    return f"""kernel void k(global int *out, global int *sums, int n) {{
  local int tile[{LENGTH}];
  int l = get_local_id(0), g = get_global_id(0), base = 8 * get_group_id(0);
  int sum = 0, serial = 0;
  for (int i = l; i < {LENGTH}; i += {SIZE}) tile[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  {block(random.Random(seed), [], 6)}
  sums[g] = sum;
}}
"""


folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
facts = f"""--local-size={SIZE} --global-size={SIZE * GROUPS} --arg=n=2
            --buffer=out={LENGTH} --buffer=sums={LENGTH}""".split()
tally = collections.Counter()
wrong = []
for seed in range(int(sys.argv[2])):
    source = folder / f"{seed}.cl"
    source.write_text(kernel(seed))
    buffer = f"<size={4 * LENGTH} int fill=0>"
    launch = folder / "launch.sim"
    launch.write_text(
        f"{source}\nk\n{SIZE * GROUPS} 1 1\n{SIZE} 1 1\n{buffer}\n{buffer}\n<size=4 int> 2\n"
    )
    truth = subprocess.run(
        ["oclgrind-kernel", "--data-races", "--build-options", "-cl-opt-disable", launch],
        capture_output=True,
        text=True,
    ).stderr
    lint = ["clcheck", "--no-build", "--format=json", *facts, source]
    report = json.loads(subprocess.run(lint, capture_output=True).stdout)
    for name, verdict in report["programs"][0]["kernels"][0]["verdicts"].items():
        # Oclgrind's account of what follows a divergence means nothing.
        if "divergence" in truth and name != "barrier-divergence":
            continue
        happens = EVIDENCE[name] in truth
        tally[name, verdict, happens] += 1
        if verdict == ("proved" if happens else "fault"):
            wrong.append(f"{source}: {name} is {verdict}")

print(*sorted(tally.items()), sep="\n")
for name in EVIDENCE:
    assert tally[name, "proved", False] and tally[name, "fault", True], f"{name} is not exercised"
sys.exit("\n".join(wrong) or None)
