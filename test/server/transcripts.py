"""Conversations with the real server. Each test runs in a folder of its own."""

import json
import os
import tempfile
import time
import unittest
from pathlib import Path

from lsp_client import CAPABLE, Client, uri

RACY = """kernel void k(global int *a, local int *t) {
  /* 😀é */ t[get_local_id(0)] = 1;
  /* 😀 */ a[get_global_id(0)] = t[get_local_id(0) ^ 1];
}
"""
CLEAN = "kernel void k(global int *a) { *a = 1; }\n"


def offset(text, position):
    lines = text.splitlines(keepends=True) + [""]
    before = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
    return len("".join(lines[: position["line"]]) + before.decode("utf-16-le"))


def text_in(text, span):
    return text[offset(text, span["start"]) : offset(text, span["end"])]


def applied(text, action):
    (edits,) = action["edit"]["changes"].values()
    for edit in sorted(edits, key=lambda e: -offset(text, e["range"]["start"])):
        start, end = (offset(text, edit["range"][edge]) for edge in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Conversation(unittest.TestCase):
    def setUp(self):
        folder = tempfile.mkdtemp(prefix="a é ", dir=os.getcwd())
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)

    def start(self, *options, driver=None, capabilities=CAPABLE, **environment):
        if driver:
            environment["OCL_ICD_VENDORS"] = f"{os.environ['VENDORS']}/{driver}"
        environment["XDG_CACHE_HOME"] = os.path.abspath(".cache")
        options += () if driver else ("--no-build",)
        self.client = Client(*options, environment=environment, capabilities=capabilities)
        self.addCleanup(self.client.close)
        return self.client

    def at(self, method, marked, path="k.cl"):
        """Asks about the place of the $ in a text."""
        before = marked.split("$")[0].split("\n")
        position = {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}
        self.client.open(path, marked.replace("$", ""))
        place = {"textDocument": {"uri": uri(path)}, "position": position}
        return self.client.request(f"textDocument/{method}", **place)


class Diagnostics(Conversation):
    def test_ranges_codes_and_witnesses(self):
        client = self.start()
        client.open("k.cl", RACY)
        (race,) = client.diagnostics("k.cl")
        self.assertEqual((race["code"], race["severity"]), ("data-race", 2))
        self.assertEqual(text_in(RACY, race["range"]), "t[get_local_id(0) ^ 1]")
        witness = race["relatedInformation"][0]
        self.assertEqual(text_in(RACY, witness["location"]["range"]), "t[get_local_id(0)]")
        self.assertIn("writes t[", witness["message"])
        client.change("k.cl", CLEAN)
        self.assertEqual(client.diagnostics("k.cl"), [])

    def test_outdated_versions_are_not_published_and_closing_clears(self):
        client = self.start()
        client.open("k.cl", CLEAN)
        client.diagnostics("k.cl")
        client.write(b"".join(client.edit("k.cl", text) for text in (RACY, "oops", RACY)))
        published = client.wait(lambda m: m.get("params", {}).get("version", 0) > 1)
        self.assertEqual(published["params"]["version"], 4)
        client.notify("textDocument/didClose", textDocument={"uri": uri("k.cl")})
        client.diagnostics("k.cl", [])

    def test_a_kernel_that_was_clean_is_checked_again_when_its_surroundings_change(self):
        client = self.start()
        parts = "#define N 8\nconstant int at = 5;\nstatic int get(int *t) { return t[at]; }\n"
        text = parts + "// -\nkernel void k(global int *a) { int t[N] = {0}; a[1] = get(t); }"
        client.open("k.cl", text)
        for old, new in ("8", "2"), ("5", "9"), ("t[at]", "t[at+4]"), ("-", "clcheck: buffer=a=1"):
            self.assertEqual(client.diagnostics("k.cl"), [])
            client.change("k.cl", text.replace(old, new))
            self.assertEqual([d["code"] for d in client.diagnostics("k.cl")], ["out-of-bounds"])
            client.change("k.cl", text)

    def test_unsaved_header_within_its_program(self):
        Path("size.h").write_text("#define N 8\n")
        Path("k.cl").write_text(
            'typedef int cell;\n#include "size.h"\n'
            "kernel void k(global int *a) { int t[N] = {0}; *a = t[5]; }"
        )
        client = self.start()
        client.open("k.cl")
        client.open("size.h")
        client.diagnostics("k.cl", [])
        client.change("size.h", "#define N 2\nstatic cell f(cell x) { return x << 40; }")
        client.diagnostics("size.h", ["shift-range"])
        client.diagnostics("k.cl", ["out-of-bounds"])
        client.change("size.h", "#define N 8\nconstant int x = oops;")
        (error,) = client.diagnostics("k.cl", ["compile-error"])
        self.assertIn("size.h:2", error["message"])
        client.notify("textDocument/didClose", textDocument={"uri": uri("size.h")})
        client.diagnostics("k.cl", [])

    def test_a_header_that_was_never_saved_behind_a_link(self):
        Path("real").mkdir()
        Path("link").symlink_to("real")
        client = self.start()
        client.open("link/k.cl", '#include "new.h"\nkernel void k(global int *a) { *a <<= N; }')
        client.diagnostics("link/k.cl", ["compile-error"])
        client.open("real/new.h", "#define N 40")
        client.diagnostics("link/k.cl", ["shift-range"])

    def test_settings_take_effect_without_a_restart(self):
        Path("types.cl").write_text("typedef int cell;")
        Path("k.cl").write_text("kernel void k(global cell *a) { *a <<= N; }")
        client = self.start()
        client.open("k.cl")
        client.diagnostics("k.cl")
        Path("build").mkdir()
        entry = {"directory": "..", "file": "k.cl", "command": "cc -DN=40 -Dcell=int k.cl"}
        Path("build/compile_commands.json").write_text(json.dumps([entry]))
        client.diagnostics("k.cl", ["shift-range"])
        Path(".clcheck.yaml").write_text("optoins: -DN=1")
        self.assertIn("did you mean", client.diagnostics("k.cl", [None])[0]["message"])
        Path(".clcheck.yaml").write_text("options: -DN=1 -Ucell\nprograms: [[types.cl, k.cl]]")
        client.diagnostics("k.cl", [])
        client.open("types.cl", "typedef float cell;")
        client.diagnostics("k.cl", ["compile-error"])

    def test_the_device_builds_on_open_and_on_save(self):
        text = "#ifdef __x86_64__\n#warning host\n#endif\n#ifdef __aarch64__\n#warning host\n#endif"
        client = self.start(driver="pocl")
        client.open("k.cl", text)
        client.diagnostics("k.cl", ["build-warning"])
        client.change("k.cl", "\n" + text)
        self.assertEqual(client.diagnostics("k.cl"), [])
        Path("k.cl").write_text("\n" + text)
        client.notify("textDocument/didSave", textDocument={"uri": uri("k.cl")})
        (warning,) = client.diagnostics("k.cl", ["build-warning"])
        self.assertIn(warning["range"]["start"]["line"], (2, 5))

    def test_a_driver_that_crashes_or_hangs_does_not_hold_up_lint(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(lambda: self.assertEqual(os.listdir(scratch.name), []))
        client = self.start("--build-timeout=600", driver="failing", TMPDIR=scratch.name)
        for name in "crash.cl", "hang.cl":
            Path(name).write_text(RACY)
            client.open(name)
        trouble, _ = client.diagnostics("crash.cl", [None, "data-race"])
        self.assertIn("crashed", trouble["message"])
        client.diagnostics("hang.cl", ["data-race"])
        client.change("hang.cl", CLEAN)
        client.diagnostics("hang.cl", [])

    def test_no_more_drivers_run_than_jobs(self):
        def drivers(pid):
            try:
                below = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
                name = Path(f"/proc/{pid}/comm").read_text()
            except OSError:
                return 0
            return name.startswith("clcheck-driver") + sum(map(drivers, below))

        client = self.start("-j2", "--build-timeout=600", driver="failing")
        for number in range(6):
            path = Path(str(number), "hang.cl")
            path.parent.mkdir()
            path.write_text(CLEAN)
            client.open(path)
            client.diagnostics(path, [])
        while not drivers(client.process.pid):
            time.sleep(0.01)
        self.assertLessEqual(drivers(client.process.pid), 2)


class Actions(Conversation):
    TEXT = (
        "inline float dim(float x) { /* 😀 */ return x * 0.9; }\n"
        "kernel void k(global float *a, global uchar *c, int n) { *a = dim(*a); *c = n; }\n"
    )

    def actions(self, line, **context):
        span = {edge: {"line": line, "character": 0} for edge in ("start", "end")}
        return self.client.request(
            "textDocument/codeAction",
            textDocument={"uri": uri("k.cl")},
            range=span,
            context={"diagnostics": [], **context},
        )

    def test_each_action_removes_its_finding(self):
        client = self.start()
        client.open("k.cl", self.TEXT)
        offers = self.actions(0, only=["quickfix"]) + self.actions(1, only=["quickfix"])
        self.assertEqual([a["isPreferred"] for a in offers], [True, False, True] + [False] * 3)
        every = [found["code"] for found in client.diagnostics("k.cl")]
        for action in offers:
            client.change("k.cl", applied(self.TEXT, action))
            left = [found["code"] for found in client.diagnostics("k.cl")]
            self.assertEqual(left, [c for c in every if c != action["diagnostics"][0]["code"]])

    def test_fix_all_makes_only_the_safe_fixes(self):
        self.start().open("k.cl", self.TEXT)
        (action,) = self.actions(1, only=["source.fixAll"])
        self.assertEqual(applied(self.TEXT, action), "static " + self.TEXT.replace("0.9", "0.9f"))

    def test_a_written_contract_keeps_the_kernel_proved(self):
        text = (
            "/// Fills rows.\r\nkernel\r\nvoid k(global int *a, int w, int pitch) {\r\n"
            "  int x = get_global_id(0);\r\n  if (x < w) a[get_global_id(1) * pitch + x] = x;\r\n}"
        )
        client = self.start("--strict")
        client.open("k.cl", text)
        self.assertEqual({found["code"] for found in client.diagnostics("k.cl")}, {"undecided"})
        self.assertEqual(self.actions(3, only=["refactor"]), [])
        (action,) = self.actions(2, only=["refactor"])
        written = applied(text, action)
        self.assertRegex(written, r'^/// Fills rows.\r\n(// clcheck: assume=".*"\r\n)+kernel\r\n')
        client.change("k.cl", written)
        self.assertEqual(client.diagnostics("k.cl"), [])
        self.assertEqual(self.actions(written.count("\n") - 3, only=["refactor"]), [])
        client.change("k.cl", written.replace("x < w", "x <= w"))
        self.assertTrue(client.diagnostics("k.cl"))

    def test_a_bom_in_the_buffer_counts_as_a_column(self):
        text = "\ufeffkernel void k(global float *a) { *a *= 0.9; }"
        self.start().open("k.cl", text)
        (action,) = self.actions(0, only=["source.fixAll"])
        self.assertEqual(applied(text, action), text.replace("0.9", "0.9f"))


class Services(Conversation):
    HEAD = "typedef struct { int count; float4 sum; } cell;\n#define TWICE(x) (2 * (x))\n"
    BODY = HEAD + "kernel void k(global cell *cells, int n) { /* 😀 */ %s }"

    def labels(self, code):
        return {item["label"] for item in self.at("completion", self.BODY % code)}

    def test_completion(self):
        self.start()
        wanted = {"get_global_id", "CLK_LOCAL_MEM_FENCE", "float4", "cells", "TWICE", "__local"}
        self.assertLessEqual(wanted, self.labels("ge$"))
        self.assertEqual(self.labels("cells->$"), {"count", "sum"})
        lanes = self.labels("cells[0].sum.x$")
        self.assertLessEqual({"x", "xyz", "s3", "lo"}, lanes)
        self.assertNotIn("s4", lanes)

    def test_signature_help(self):
        self.start()
        answer = self.at("signatureHelp", self.BODY % "clamp(cells->sum, $")
        self.assertEqual(answer["activeParameter"], 1)
        labels = [signature["label"] for signature in answer["signatures"]]
        self.assertIn("float4 clamp(float4, float, float)", labels)
        answer = self.at("signatureHelp", "int f(int a, uint b);\nvoid g(void) { f($")
        (signature,) = answer["signatures"]
        self.assertEqual(signature["label"][slice(*signature["parameters"][1]["label"])], "uint b")

    def test_definition(self):
        Path("lib.h").write_text("\nstatic int helper(void) { return 1; }")
        self.start()
        for code, name in ("cells->su$m;", "sum"), ("TWI$CE(1);", "TWICE"), ("TWICE($n);", "n"):
            found = self.at("definition", self.BODY % code)
            self.assertEqual(text_in(self.BODY, found["range"]), name)
        self.assertEqual(self.at("definition", self.BODY % "ce$ll c;")["range"]["start"]["line"], 0)
        self.assertIsNone(self.at("definition", self.BODY % "get_glo$bal_id(0);"))
        found = self.at("definition", '#include "lib.h"\nint f(void) { return hel$per(); }')
        self.assertEqual((found["uri"], found["range"]["start"]["line"]), (uri("lib.h"), 1))
        self.assertEqual(self.at("definition", '#include "l$ib.h"')["uri"], uri("lib.h"))

    def test_symbols(self):
        self.start()
        cell, kernel = self.at("documentSymbol", self.BODY % "$")
        self.assertEqual([field["name"] for field in cell["children"]], ["count", "sum"])
        self.assertEqual(kernel["detail"], "void k(__global cell *cells, int n)")

    def hover(self, marked):
        return self.at("hover", marked)["contents"]["value"]

    def test_hover(self):
        self.start()
        self.assertIn("#define TWICE(x) (2 * (x))", self.hover(self.BODY % "T$WICE(1);"))
        self.assertIn("float4 fabs(float4)", self.hover(self.BODY % "fa$bs(cells->sum);"))
        self.assertIn("float2", self.hover(self.BODY % "cells->sum.x$y;"))
        self.assertIn("__local uint2 t[2][3]", self.hover(self.BODY % "local uint2 $t[2][3];"))
        self.assertIsNone(self.at("hover", self.BODY % " $ "))

    def test_hover_on_a_kernel(self):
        self.start()
        text = self.hover(RACY.replace(" k(", " $k(").replace("{", "{ local int u[4]; u[0] = 0;"))
        for part in "data-race: fault", "barrier-divergence: proved", "16 bytes, plus `t`":
            self.assertIn(part, text)

    def test_hover_shows_the_contract(self):
        self.start()
        text = self.hover("kernel void $k(global int *a) { a[get_global_id(0)] = 1; }")
        self.assertIn("contract: it has no race, divergent barrier or overrun if", text)
        self.assertIn("`len(a) >= global_size(0)`", text)

    def test_hover_says_what_was_not_analysed(self):
        self.start()
        self.assertIn("analysis: complete", self.hover(CLEAN.replace(" k(", " $k(")))
        text = self.hover("void f(global int *a);\nkernel void $k(global int *a) { f(a); }")
        self.assertRegex(text, "analysis: partial\n.*'f' is not followed")

    def test_hover_on_an_integer(self):
        self.start()
        text = (
            "static int half_of(int v) { return v / 2; }\n// clcheck: local-size=64\n"
            "kernel void k(global int *a, int n) {\n"
            "  int me = get_local_id(0), group = get_group_id(0) % 4;\n"
            "  if (me < 8) a[me] = half_of(group) + n;\n}"
        )
        for old, new, spread, values in [
            ("int me", "int $me", "may differ", "0 to 63"),
            ("a[me]", "a[$me]", "may differ", "0 to 7"),
            ("v / 2", "$v / 2", "same across the work-group", "0 to 3"),
            ("int n", "int $n", "same in the whole launch", "any value"),
        ]:
            shown = self.hover(text.replace(old, new))
            self.assertRegex(shown, f"{spread}.*\n- range: {values}")

    def test_hover_claims_no_uniformity_that_is_not_there(self):
        self.start()
        kernel = "kernel void k(global int *a) { int me = get_local_id(0), x = 2; %s }"
        for text in [
            "#define TWICE(s) s s\n" + kernel % "TWICE(a[me] = $x; x += me;)",
            "int f(int $v) { return v; }\n" + kernel % "a[me] = me & 1 ? f(1) : f(2);",
            kernel % "atomic_inc(a); int $y = *a; a[me + 1] = y;",
        ]:
            self.assertIn("may differ", self.hover(text))


class PlainClient(Conversation):
    """One that declares no capability gets what the protocol's first version had."""

    def setUp(self):
        super().setUp()
        self.start(capabilities={})

    def test_notes_are_in_the_message(self):
        self.client.open("k.cl", RACY)
        (race,) = self.client.diagnostics("k.cl")
        self.assertNotIn("relatedInformation", race)
        self.assertIn("writes t[", race["message"])

    def test_answers_are_plain(self):
        shown = self.at("hover", Services.BODY % "T$WICE(1);")["contents"]
        self.assertEqual(shown["kind"], "plaintext")
        self.assertNotIn("`", shown["value"])
        symbols = self.at("documentSymbol", Services.BODY % "$")
        self.assertEqual([s["name"] for s in symbols if "location" in s][-1], "k")
        answer = self.at("signatureHelp", "int f(int a, uint b);\nvoid g(void) { f($")
        self.assertEqual(answer["signatures"][0]["parameters"][1]["label"], "uint b")

    def test_an_action_is_a_command(self):
        self.client.open("k.cl", Actions.TEXT)
        (action,) = Actions.actions(self, 1, only=["source.fixAll"])
        del action["title"]
        self.client.request("workspace/executeCommand", **action)
        asked = self.client.wait(lambda m: m.get("method") == "workspace/applyEdit")
        self.assertIn("0.9f", applied(Actions.TEXT, asked["params"]))


class Robustness(Conversation):
    def test_half_typed_code(self):
        self.start()
        text = Services.BODY % "for (int i = 0; i < n; i++) cells[i].sum.xy = TWICE(fabs(1.0f));"
        for end in range(0, len(text), 11):
            for method in "hover", "definition", "documentSymbol", "signatureHelp":
                self.at(method, text[:end] + "$")
            self.client.diagnostics("k.cl")

    def test_bad_messages(self):
        client = self.start()
        deep = b"[" * 100000
        for data, code in [
            (b"Content-Length: 5\r\n\r\n{oops", -32700),
            (b"noise\r\nContent-Length: many\r\n\r\n", -32700),
            (b"Content-Length: %d\r\n\r\n%s" % (len(deep), deep), -32700),
            (b"content-length: 2\r\nContent-Type: x\r\n\r\n[]", -32600),
        ]:
            client.write(data)
            self.assertEqual(client.wait(lambda m: "error" in m)["error"]["code"], code)
        client.notify("$/unknown")
        client.notify("textDocument/didOpen", textDocument=7)
        self.assertEqual(client.ask("unknown")["error"]["code"], -32601)
        self.assertEqual(client.ask("textDocument/hover")["error"]["code"], -32602)
        client.open("k.cl", "#pragma clang __debug crash\n")
        self.assertIn("crashed", client.diagnostics("k.cl")[0]["message"])
        answer = client.ask("textDocument/documentSymbol", textDocument={"uri": uri("k.cl")})
        self.assertEqual(answer["error"]["code"], -32803)

    def test_lifecycle(self):
        client = Client(initialize=False)
        self.assertEqual(client.ask("shutdown")["error"]["code"], -32002)
        client.process.communicate(timeout=60)
        self.assertEqual(client.process.returncode, 1)

    def test_memory_stays_flat(self):
        # AddressSanitizer holds on to freed memory unless it is told not to.
        keep_nothing = ":quarantine_size_mb=0:detect_stack_use_after_return=0"
        client = self.start(ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + keep_nothing)
        client.open("k.cl", RACY)
        process = Path(f"/proc/{client.process.pid}")
        sizes = []
        for number in range(1100):
            client.change("k.cl", f"{RACY}// {number} {'x' * 4000}")
            if number % 4 == 0:
                client.diagnostics("k.cl")
            if number in (96, 1096):
                pages = int((process / "statm").read_text().split()[1])
                sizes.append(pages * os.sysconf("SC_PAGE_SIZE"))
        self.assertLess(sizes[1] - sizes[0], 512 << 10)
        self.assertLess(len(os.listdir(process / "fd")), 10)


unittest.main()
