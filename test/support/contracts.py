"""contracts.py FOLDER COUNT [FIRST] holds the contracts of generated kernels against Oclgrind.

Launches are drawn until they meet a contract, and each buffer is exactly as long as it
demands. Oclgrind must then show nothing that the contract rules out. With one element less
in a buffer, clcheck must report the overrun that Oclgrind shows, and name the condition.
"""

import ast
import collections
import json
import operator
import random
import subprocess
import sys
from pathlib import Path

LAUNCHES, DRAWS, LONGEST = 4, 3000, 1 << 16
BUFFERS, ARGUMENTS = ["src", "out", "t"], ["w", "h", "pitch", "n", "shift"]
EVIDENCE = {
    "data-race": "data race",
    "barrier-divergence": "divergence",
    "out-of-bounds": "Invalid ",
}
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"


class Generator:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.is_flat, self.has_groups = rng.random() < 0.5, rng.random() < 0.5
        self.unsigned = [name for name in ARGUMENTS if rng.random() < 0.3]
        own = ["x", "x + shift", "2 * x", "x * n", "n - 1 - x", "x ^ 1"]
        if not self.is_flat:
            own = ["y * w + x", "y * pitch + x", "x * h + y", "(y + 1) * (w + 2) + x + 1",
                   "y * get_global_size(0) + x", "(y * w + x) * 4", "(h - 1 - y) * w + x"]
        self.own = rng.choice(own)
        self.slot = "l" if self.is_flat else "(int)get_local_id(1) * size + l"

    def index(self, counters):
        v = self.rng.choice(counters or ["1"])
        return self.rng.choice([
            f"{self.own} + {v}", f"({self.own}) * n + {v}", f"{self.own} + {v} * pitch", v,
            f"clamp((int)x - (int){v}, 0, (int)w - 1)", "min((int)x + 1, (int)n - 1)", "x % n",
            "x / 2 * w + y / 2", "(x >> 2) * 4 + 3", "(x + shift) & 7", "x / w + x % w * h",
            f"x > {v} ? x - {v} : shift", f"(uchar)(x * 100 + {v})", f"(short)(x * pitch) + {v}",
            "(shift - x) >> 1", "x & ~3", "x | n", f"(x + w - {v}) % w", self.own,
        ])

    def element(self, counters, writes):
        rng, v = self.rng, self.rng.choice(counters or ["1"])
        kind = rng.random()
        if self.has_groups and kind < 0.5:
            slots = [self.slot] * (8 if writes else 2)
            slots += [f"{self.slot} + {v}", "size - 1 - l", f"l ^ {v}", "(l + 1) % size", v]
            return f"{rng.choice(['t', 't', 'tile'])}[{rng.choice(slots)}]"
        if kind > 0.9:
            return f"mine[{rng.choice([v, 'x & 7', 'n', f'{v} % 8'])}]"
        if writes or kind > 0.8:
            return f"out[{self.own if rng.random() < 0.7 else self.index(counters)}]"
        return f"src[{self.index(counters)}]"

    def loop(self, counters):
        v, rng = f"i{len(counters)}", self.rng
        heads = [f"{v} = 0; {v} < n; {v}++", f"{v} = 0; {v} < 3; {v}++", f"{v} = n; {v} > 0; {v}--",
                 f"{v} = 0; {v} < n; {v} += 4", f"{v} = 1; {v} < h; {v} *= 2",
                 f"{v} = x; {v} < n; {v} += get_global_size(0)",
                 f"{v} = 0; {v} < w; {v} += 1 + (x & 1)"]
        if self.has_groups:
            heads += [f"{v} = size / 2; {v} > 0; {v} >>= 1", f"{v} = l; {v} < n; {v} += size"] * 2
        head = f"for ({rng.choice(['int', 'int', 'uint'])} {rng.choice(heads)})"
        # The count of passes keeps a counter that never reaches its end from hanging the test.
        stop = f"if (++passes{len(counters)} > 40) break;"
        return f"passes{len(counters)} = 0; {head} {{ {stop} {self.block([*counters, v], 3)} }}"

    def statement(self, counters):
        rng, v = self.rng, self.rng.choice(counters or ["n"])
        kind = rng.random()
        if kind < 0.3:
            return f"sum += {self.element(counters, False)};"
        if kind < 0.55:
            return f"{self.element(counters, True)} = ++sum + 1000 * x + 77777 * y;"
        if kind < 0.7 or len(counters) > 1:
            return BARRIER if self.has_groups else "sum++;"
        if kind < 0.85:
            tests = [f"x < {v}", "x > 0", "shift == 2", f"(uint)(x - 1) < {v}", "x < w && y < h",
                     "x == 0 || n > 2", *([f"l < {v}", "l == 0"] if self.has_groups else [])]
            return f"if ({rng.choice(tests)}) {{ {self.block(counters, 2)} }}"
        return self.loop(counters)

    def block(self, counters, most):
        return "\n  ".join(self.statement(counters) for _ in range(self.rng.randint(1, most)))

    def kernel(self):
        rng = self.rng
        arguments = ", ".join(f"{'u' * (name in self.unsigned)}int {name}" for name in ARGUMENTS)
        guards = ["", "if (x >= w || y >= h) return;", "if (x >= n) return;"]
        return f"""kernel void k(global int *src, global int *out, local int *t, {arguments}) {{
  {"local int tile[16]; int l = get_local_id(0), size = get_local_size(0);" * self.has_groups}
  {rng.choice(["int", "int", "uint", "size_t"])} x = get_global_id(0);
  int y = {0 if self.is_flat else "get_global_id(1)"}, sum = 0, mine[8] = {{0}}, passes0, passes1;
  {"" if self.has_groups else rng.choice(guards)}
  {self.block([], 4)}
}}
"""


def truncated(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: truncated,
    ast.Mod: lambda left, right: left - right * truncated(left, right),
    ast.BitAnd: operator.and_, ast.LShift: operator.lshift, ast.Eq: operator.eq,
    ast.NotEq: operator.ne, ast.Gt: operator.gt, ast.GtE: operator.ge, ast.LtE: operator.le,
}


def parse(condition):
    return ast.parse(condition.replace("||", "or").replace("&&", "and"), mode="eval").body


def evaluate(node, launch):
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return launch[node.id]
    if isinstance(node, ast.UnaryOp):
        return -evaluate(node.operand, launch)
    if isinstance(node, ast.BoolOp):
        combine = any if isinstance(node.op, ast.Or) else all
        return combine(evaluate(part, launch) for part in node.values)
    if isinstance(node, ast.Call):
        value = evaluate(node.args[0], launch)
        if node.func.id == "pow2":
            return value > 0 and value & (value - 1) == 0
        return value if node.func.id == "len" else launch[node.func.id][value]
    if isinstance(node, ast.Compare):
        sides, how = (node.left, node.comparators[0]), node.ops[0]
    else:
        sides, how = (node.left, node.right), node.op
    return OPERATORS[type(how)](*(evaluate(side, launch) for side in sides))


def meets(conditions, launch):
    try:
        return all(evaluate(condition, launch) for condition in conditions)
    except (ZeroDivisionError, ValueError):
        return False


def draw(rng, conditions, unsigned):
    """A launch that meets the conditions with the shortest buffers, or None."""
    extremes = [0, 1, -1, -3, 2**31 - 1, -(2**31), 2**30, 65536, 32767]
    for _ in range(DRAWS):
        local = [rng.choice(sizes) for sizes in ([1, 2, 3, 4, 8, 16], [1, 1, 2, 3], [1, 1, 1, 2])]
        launch = dict.fromkeys(BUFFERS, LONGEST)
        launch["local_size"] = local
        launch["global_size"] = [size * rng.choice([1, 1, 2, 3]) for size in local]
        for name in ARGUMENTS:
            is_extreme = rng.random() < 0.15
            value = rng.choice(extremes) if is_extreme else rng.randint(2, rng.choice([6, 50]))
            launch[name] = value % 2**32 if name in unsigned else value
        if not meets(conditions, launch):
            continue
        for name in BUFFERS:
            for step in (1 << bit for bit in reversed(range(LONGEST.bit_length()))):
                if launch[name] > step and meets(conditions, {**launch, name: launch[name] - step}):
                    launch[name] -= step
        # Oclgrind has 32 KB of local memory.
        if launch["t"] < 4096:
            return launch
    return None


def oclgrind(source, launch, unsigned):
    lines = [str(source), "k"]
    lines += [" ".join(map(str, launch[size])) for size in ("global_size", "local_size")]
    lines += [f"<size={4 * launch[name]}{' int fill=0' * (name != 't')}>" for name in BUFFERS]
    lines += [f"<size=4 {'u' * (name in unsigned)}int> {launch[name]}" for name in ARGUMENTS]
    file = source.with_suffix(".sim")
    file.write_text("\n".join(lines) + "\n")
    command = ["oclgrind-kernel", "--data-races", "--build-options", "-cl-opt-disable -w", file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def clcheck(source, *options):
    command = ["clcheck", "--no-build", "--format=json", *options, source]
    return json.loads(subprocess.run(command, capture_output=True).stdout)


def names_the_overrun(source, launch):
    facts = [f"--{size.replace('_', '-')}={','.join(map(str, launch[size]))}"
             for size in ("global_size", "local_size")]
    facts += [f"--buffer={name}={launch[name]}" for name in BUFFERS]
    facts += [f"--arg={name}={launch[name]}" for name in ARGUMENTS]
    notes = [note["message"] for finding in clcheck(source, *facts)["findings"]
             if finding["rule"] == "out-of-bounds" for note in finding["notes"]]
    return "reported with its condition" if any("len(" in note for note in notes) else (
        "reported" if notes else "missed")


def check(folder, seed, tally):
    made = Generator(seed)
    source = folder / f"{seed}.cl"
    source.write_text(made.kernel())
    contract = clcheck(source, "--contracts")["programs"][0]["kernels"][0]["contract"]
    again = clcheck(source, *(f"--assume={condition}" for condition in contract["assumes"]))
    for rule in contract["proves"]:
        tally["proved", rule] += 1
        if again["programs"][0]["kernels"][0]["verdicts"][rule] != "proved":
            yield f"{source}: {rule} is not proved under the contract's own conditions"
    conditions = [parse(condition) for condition in contract["assumes"]]
    is_bounded = "out-of-bounds" in contract["proves"]
    for number in range(LAUNCHES):
        launch = draw(made.rng, conditions, made.unsigned)
        if launch is None:
            tally["no launch drawn", ""] += 1
            return
        if not is_bounded:
            launch.update(src=LONGEST, out=LONGEST, t=4096)
        truth = oclgrind(source, launch, made.unsigned)
        tally["launches", ""] += 1
        for rule in contract["proves"]:
            # Each proof takes the other properties for granted.
            if rule != "out-of-bounds" and EVIDENCE["out-of-bounds"] in truth:
                continue
            if EVIDENCE[rule] in truth:
                yield f"{source}: {rule} is proved, but fails in {launch}"
        long = [name for name in BUFFERS if launch[name] > 1]
        if number == 0 and is_bounded and long and not truth:
            launch[made.rng.choice(long)] -= 1
            if EVIDENCE["out-of-bounds"] not in oclgrind(source, launch, made.unsigned):
                tally["one element less", "does no harm"] += 1
                continue
            outcome = names_the_overrun(source, launch)
            tally["one element less", outcome] += 1
            if outcome == "missed":
                yield f"{source}: the overrun is missed in {launch}"


def main():
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    first = int(sys.argv[3]) if sys.argv[3:] else 0
    folder.mkdir(parents=True, exist_ok=True)
    tally = collections.Counter()
    seeds = range(first, first + count)
    wrong = [problem for seed in seeds for problem in check(folder, seed, tally)]
    print(*sorted(tally.items()), *wrong, sep="\n")
    for rule in EVIDENCE:
        assert tally["proved", rule] > count // 4, f"{rule} is not exercised"
    assert tally["one element less", "reported with its condition"]
    sys.exit(bool(wrong))


main()
