"""layers.py ROOT checks that a folder includes only itself and the rows below its own.
docs/architecture.md shows the same order."""

import re
import sys
from pathlib import Path

ROWS = [
    ["lib/Support"],
    ["lib/Core"],
    ["lib/Frontend", "lib/Solver"],
    ["lib/Analysis/Kernel"],
    ["lib/Analysis/Simulation"],
    ["lib/Analysis/Policy"],
    ["lib/Analysis/Witness", "lib/Analysis/Source"],
    ["lib/Analysis/Proof", "lib/Analysis/Host"],
    ["lib/Analysis/Facts"],
    ["rules"],
    ["lib/Lint", "lib/Device", "lib/Offline"],
    ["lib/Project", "lib/Record"],
    ["lib/Session"],
    ["lib/Server", "lib/Output", "lib/Init"],
    ["tools"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
# Within lib and rules, these headers have one user each.
RESERVED = {
    r"z3.*": "lib/Solver",
    r"llvm/Support/ConvertUTF\.h": "lib/Support",
    r"(?!llvm/|clang/|lld/|z3)[a-z].*\.h": "lib/Support",
}


def folder_of(path):
    return next((folder for folder in ROW_OF if path.startswith(folder + "/")), None)


def problems_of(path, text):
    own = folder_of(path)
    if not own:
        yield "its folder has no place in the order"
        return
    for header in re.findall(r'^\s*#\s*include ["<](.*)[">]', text, re.MULTILINE):
        other = folder_of("lib/" + header)
        if own == "rules" and not other and not re.match(r"(llvm|clang)/|\w+$", header):
            yield f"a rule may not include {header}"
        elif ".." in header or (other not in (None, own) and ROW_OF[other] >= ROW_OF[own]):
            yield f"{own} may not include {header}"
        for pattern, user in RESERVED.items():
            if own not in (user, "tools") and re.fullmatch(pattern, header):
                yield f"only {user} may include {header}"


root = Path(sys.argv[1])
sources = sorted(
    path
    for top in ("lib", "rules", "tools")
    for path in (root / top).rglob("*")
    if path.suffix in (".h", ".cpp") and "node_modules" not in path.parts
)
assert sources
problems = [
    f"{path.relative_to(root)}: {problem}"
    for path in sources
    for problem in problems_of(path.relative_to(root).as_posix(), path.read_text())
]
sys.exit("\n".join(problems) or None)
