"""statuses.py INCLUDE checks explain against the statuses in Khronos's headers."""

import re
import subprocess
import sys
from pathlib import Path

checked = 0
for header in Path(sys.argv[1], "CL").glob("*.h"):
    for name, code in re.findall(r"#define (CL_\w+) +(-\d+)\s", header.read_text()):
        is_core = header.name == "cl.h" and not re.match(r"CL_BUILD_(NONE|ERROR|IN_PROGRESS)", name)
        if is_core or name.endswith("_KHR"):
            for topic in name, code:
                page = subprocess.check_output(["clcheck", "explain", topic], text=True)
                assert page.startswith(f"{name} ({code})\n\n"), page
            checked += 1
assert checked > 70, checked
