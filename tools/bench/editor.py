"""Times "clcheck lsp" from an edit to its diagnostics, beside Clang."""

import json
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROUNDS = 41


class Server:
    def __init__(self, clcheck: Path) -> None:
        command = [str(clcheck), "lsp", "--no-build"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.exchange({"id": 0, "method": "initialize", "params": {}})

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        """Sends a message, and returns the one that it causes."""
        assert self.process.stdin and self.process.stdout
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        length = int(self.process.stdout.readline().split(b":")[1])
        answer: dict[str, Any] = json.loads(self.process.stdout.read(2 + length))
        return answer

    def lint(self, method: str, **params: Any) -> None:
        answer = self.exchange({"method": f"textDocument/{method}", "params": params})
        errors = [d for d in answer["params"]["diagnostics"] if d["severity"] == 1]
        assert not errors, errors


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def measure(clcheck: Path, file: Path) -> None:
    """Each edit adds a statement to another kernel, and stays."""
    text = file.read_text()
    uri = file.as_uri()
    server = Server(clcheck)
    opened = {"uri": uri, "version": 0, "text": text}
    first = milliseconds(lambda: server.lint("didOpen", textDocument=opened))
    clang = ["clang-22", "-fsyntax-only", "-cl-std=CL1.2", "-w", str(file)]
    edits, parses = [], []
    for number in range(1, ROUNDS + 1):
        bodies = [found.end() for found in re.finditer(r"kernel void[^{;]*\{", text)]
        at = bodies[number * len(bodies) // ROUNDS % len(bodies)]
        text = f"{text[:at]} int added{number} = {number};{text[at:]}"
        document = {"uri": uri, "version": number}
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        edits.append(milliseconds(lambda: server.lint("didChange", **change)))
        parses.append(milliseconds(lambda: subprocess.run(clang, check=True)))
    server.process.communicate()
    edit, parse = statistics.median(edits), statistics.median(parses)
    print(f"| {file.name} | {first:.0f} ms | {edit:.0f} ms | {parse:.0f} ms | {edit / parse:.2f} |")


def report(clcheck: Path, files: list[Path]) -> None:
    print("| File | On opening | After an edit | Clang | Ratio |\n|---|---|---|---|---|")
    for file in files:
        measure(clcheck, file)
