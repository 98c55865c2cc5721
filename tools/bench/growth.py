"""Times generated programs at one size and at ten times that."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import Command, Cost, cost, least


def kernel(number: int, before: str = "", after: str = "") -> str:
    return f"""
kernel void k{number}(global const float *in, global float *out, int n) {{
  local float tile[{8192 if before else 64}];
  int lid = get_local_id(0), gid = get_global_id(0);
  float sum = in[gid];
  tile[lid] = sum;
{before}
  barrier(CLK_LOCAL_MEM_FENCE);
{after}
  out[gid] = sum + tile[lid ? lid - 1 : 0];
}}
"""


def files(count: int) -> list[str]:
    return [kernel(number) for number in range(count)]


def kernels(count: int) -> list[str]:
    return ["".join(files(count))]


def statements(count: int) -> list[str]:
    steps = (f"if (n > {step}) sum = sum * {step}.5f + in[gid + {step}];" for step in range(count))
    return [kernel(0, after="\n".join(steps))]


def accesses(count: int) -> list[str]:
    slots = [f"tile[{1 + step % 100} * 64 + lid]" for step in range(count // 2)]
    writes = "\n".join(f"{slot} = sum + {step};" for step, slot in enumerate(slots))
    return [kernel(0, writes, "\n".join(f"sum += {slot};" for slot in slots))]


SHAPES: list[tuple[str, Callable[[int], list[str]], int]] = [
    ("Files", files, 50),
    ("Kernels in a file", kernels, 200),
    ("Statements in a kernel", statements, 1000),
    ("Accesses around a barrier", accesses, 2000),
]


def measure(lint: Command, texts: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.cl").write_text(text)
        return least(cost([*lint, folder]) for _ in range(3))


def report(lint: Command) -> None:
    print("| Of | Count | Time | Memory | At ten times that |\n|---|---|---|---|---|")
    for name, shape, count in SHAPES:
        few, many = measure(lint, shape(count)), measure(lint, shape(10 * count))
        print(
            f"| {name} | {count} | {few.seconds:.2f} s | {few.megabytes:.0f} MB "
            f"| {many.seconds / few.seconds:.1f} times the time, "
            f"{many.megabytes / few.megabytes:.1f} times the memory |"
        )
