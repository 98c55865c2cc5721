"""A small client of "clcheck lsp". Reading fails on any byte that is not protocol."""

import json
import os
import select
import subprocess
from pathlib import Path

CAPABLE = {
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {}, "isPreferredSupport": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"relatedInformation": True},
        "signatureHelp": {
            "signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}
        },
    }
}


class Client:
    def __init__(self, *options, environment=None, initialize=True, capabilities=CAPABLE):
        self.process = subprocess.Popen(
            ["clcheck", "lsp", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **(environment or {})},
        )
        self.unread = b""
        self.backlog = []
        self.versions = {}
        self.last_id = 0
        if initialize:
            self.request("initialize", capabilities=capabilities)
            self.notify("initialized")

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    @staticmethod
    def frame(**message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def notify(self, method, **params):
        self.write(self.frame(method=method, params=params))

    def fill(self):
        assert select.select([self.process.stdout], [], [], 60)[0], f"silent after {self.backlog}"
        more = os.read(self.process.stdout.fileno(), 1 << 20)
        assert more, "the server is gone"
        self.unread += more

    def read(self):
        while b"\r\n\r\n" not in self.unread:
            self.fill()
        header, self.unread = self.unread.split(b"\r\n\r\n", 1)
        name, length = header.split(b": ")
        assert name == b"Content-Length", header
        while len(self.unread) < int(length):
            self.fill()
        body, self.unread = self.unread[: int(length)], self.unread[int(length) :]
        return json.loads(body)

    def wait(self, wanted):
        """Takes the first message that is wanted, and keeps the others."""
        while not (found := next(filter(wanted, self.backlog), None)):
            self.backlog.append(self.read())
        self.backlog.remove(found)
        return found

    def ask(self, method, **params):
        self.last_id += 1
        self.write(self.frame(id=self.last_id, method=method, params=params))
        return self.wait(lambda m: m.get("id") == self.last_id and "method" not in m)

    def request(self, method, **params):
        return self.ask(method, **params)["result"]

    def open(self, path, text=None):
        self.versions[path] = 1
        text = Path(path).read_text() if text is None else text
        document = {"uri": uri(path), "languageId": "opencl", "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)

    def edit(self, path, text):
        """The message that changes a document."""
        self.versions[path] += 1
        document = {"uri": uri(path), "version": self.versions[path]}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        return self.frame(method="textDocument/didChange", params=params)

    def change(self, path, text):
        self.write(self.edit(path, text))

    def diagnostics(self, path, codes=None):
        """The next for the current version, or the next with just these codes."""

        def wanted(message):
            params = message.get("params", {})
            return (params.get("uri"), params.get("version")) == (
                uri(path),
                self.versions[path],
            ) and codes in (None, [found.get("code") for found in params["diagnostics"]])

        found = self.wait(wanted)["params"]["diagnostics"]
        self.backlog = [m for m in self.backlog if m.get("params", {}).get("uri") != uri(path)]
        return found

    def close(self):
        assert self.request("shutdown") is None
        self.notify("exit")
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0


def uri(path):
    return Path(path).absolute().as_uri()
