"""sarif.py SCHEMA validates the SARIF on standard input. It prints the text of each
notification and region, and each line that a fix changes, as a consumer would see them."""

import json
import sys
from pathlib import Path
from urllib.parse import unquote, urljoin, urlparse

import jsonschema

log = json.load(sys.stdin)
jsonschema.validate(log, json.loads(Path(sys.argv[1]).read_text()))
(run,) = log["runs"]
print("successful:", run["invocations"][0]["executionSuccessful"])
for told in run["invocations"][0]["toolExecutionNotifications"]:
    files = [p["physicalLocation"]["artifactLocation"]["uri"] for p in told.get("locations", [])]
    print(f"{told['level']} {' '.join(files)}: {told['message']['text']}")


def units(artifact):
    base = run["originalUriBaseIds"][artifact["uriBaseId"]]["uri"]
    text = Path(unquote(urlparse(urljoin(base, artifact["uri"])).path)).read_text()
    return [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]


for result in run["results"]:
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] and "## Good" in rule["help"]["markdown"]
    assert rule["shortDescription"]["text"] and rule["fullDescription"]["text"]
    for place in result["locations"] + result["relatedLocations"]:
        artifact, region = (place["physicalLocation"][k] for k in ("artifactLocation", "region"))
        line = units(artifact)[region["startLine"] - 1]
        end = region.get("endColumn", region["startColumn"])
        text = line[2 * region["startColumn"] - 2 : 2 * end - 2].decode("utf-16-le")
        print(f"{artifact['uri']} <{text}> {place.get('message', result['message'])['text']}")
    for fix in result["fixes"]:
        (change,) = fix["artifactChanges"]
        lines = units(change["artifactLocation"])
        for replacement in reversed(change["replacements"]):
            region = replacement["deletedRegion"]
            line = lines[region["startLine"] - 1]
            lines[region["startLine"] - 1] = (
                line[: 2 * region["startColumn"] - 2]
                + replacement["insertedContent"]["text"].encode("utf-16-le")
                + line[2 * region["endColumn"] - 2 :]
            )
        print("fixed:", lines[region["startLine"] - 1].decode("utf-16-le").strip())
