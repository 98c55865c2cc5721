# flake8: noqa: F821 (lit provides config and lit_config)
import os
import shutil
import sys
from pathlib import Path

import lit.formats

source = Path(__file__).parent
build = Path(config.build_root)

config.name = "clcheck"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cc", ".cl", ".clcpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source)
config.test_exec_root = str(build / "test")

# Each driver gets a vendors folder of its own, so that the tests see the same
# devices on every machine. A missing driver is a failure, not a skip.
system = Path("/etc/OpenCL/vendors")
oclgrind = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
for needed in system / "pocl.icd", system / "rusticl.icd", oclgrind:
    if not needed.exists():
        lit_config.fatal(f"{needed} is missing; 'tools/dev test' installs it")
libraries = {
    "pocl": (system / "pocl.icd").read_text().strip(),
    "rusticl": (system / "rusticl.icd").read_text().strip(),
    "oclgrind": str(oclgrind),
    "failing": str(build / "test/libfailing-driver.so"),
}
vendors = build / "test/vendors"
shutil.rmtree(vendors, ignore_errors=True)
for name, members in [
    *((name, [name]) for name in libraries),
    ("real", ["pocl", "oclgrind", "rusticl"]),
    ("none", []),
]:
    (vendors / name).mkdir(parents=True)
    for member in members:
        (vendors / name / f"{member}.icd").write_text(libraries[member] + "\n")
    setting = f"env OCL_ICD_VENDORS={vendors / name} RUSTICL_ENABLE=llvmpipe"
    config.substitutions.append((f"%{{{name}}}", setting))

for name in "ASAN_OPTIONS", "UBSAN_OPTIONS":
    config.environment[name] = os.environ.get(name, "")
config.environment["OCL_ICD_VENDORS"] = str(vendors / "pocl")
config.environment["XDG_CACHE_HOME"] = str(build / "test/cache")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools, os.environ["PATH"]]
)
for script in (source / "support").glob("*.py"):
    config.substitutions.append((f"%{{{script.stem}}}", f"{sys.executable} {script}"))
config.substitutions.append(("%{opencl-include}", config.opencl_include))
config.substitutions.append(("%{libclc}", config.libclc))
config.substitutions.append(("%{build}", str(build)))
config.substitutions.append(("%{root}", str(source.parent)))
config.substitutions.append(("%{cc}", "clang -Wall -Werror -pthread"))
config.substitutions.append(("%{compilers}", config.compilers))
git = "git -c user.name=test -c user.email=test@example.com -c init.defaultBranch=main"
config.substitutions.append(("%{git}", git))
# Commits the working tree, changes and all, to a new repository in ./origin.
snapshot = (
    "mkdir origin && (cd %{root} && git ls-files -z --cached --others --exclude-standard"
    " | tar -c --null --ignore-failed-read -T -) | tar -x -C origin"
    " && %{git} -C origin init -q && git -C origin add -A && %{git} -C origin commit -qm Snapshot"
)
config.substitutions.append(("%{snapshot}", snapshot))
# Unpacks the test's "--- name" sections into a fresh folder and enters it.
config.substitutions.append(("%{unpack}", "rm -rf %t && split-file %s %t && cd %t"))
config.recursiveExpansionLimit = 4
