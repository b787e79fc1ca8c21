"""What parcheck says of a project: verdicts, findings and reasons, and that no shortcut changes them."""

import json
import re
from collections import Counter
from itertools import cycle

from measures.subject import EDITS, Copy, Json, Subject

VERDICTS = ("safe", "safe-if", "unsafe", "unknown")
# An apostrophe, as in "a thread's copy", opens no quotation.
QUOTED = re.compile(r"(?<!\w)'.*?'(?!\w)")


def kind_of(reason: Json) -> str:
    """The message without the user's names and numbers."""
    return re.sub(r"\b\d+\b", "N", QUOTED.sub("'...'", reason["message"]))


def count_verdicts(subject: Subject) -> None:
    report = subject.report()
    regions = report["regions"]
    checked = sum(file["status"] == "checked" for file in report["files"])
    verdicts = Counter(region["verdict"] for region in regions)
    print(f"{checked} of {len(report['files'])} files checked, {len(regions)} regions:", end=" ")
    print(", ".join(f"{verdicts[verdict]} {verdict}" for verdict in VERDICTS))
    if not regions:
        return
    print(f"{1 - verdicts['unknown'] / len(regions):.1%} decided")

    findings = Counter((finding["severity"], finding["rule"]) for finding in report["findings"])
    print("\nfindings  per 100 regions")
    for (severity, rule), count in [*findings.most_common(), (("all", ""), findings.total())]:
        print(f"{count:8}{100 * count / len(regions):17.1f}  {severity} {rule}".rstrip())

    kinds = [sorted({*map(kind_of, each["reasons"])}) for each in regions if each["verdict"] == "unknown"]
    if kinds:
        print("\n regions  for no other reason  why unknown")
    for kind, count in Counter(kind for each in kinds for kind in each).most_common():
        print(f"{count:8}{kinds.count([kind]):21}  {kind}")


def agree(reports: dict[str, Json]) -> bool:
    for kind in ("findings", "regions", "files"):
        items = {name: set(map(json.dumps, report[kind])) for name, report in reports.items()}
        for item in sorted(set[str]().union(*items.values())):
            modes = [name for name in items if item in items[name]]
            if len(modes) < len(items):
                print(f"only with {', '.join(modes)}: {item[:300]}")
    first, *others = reports.values()
    same = all(report == first for report in others)
    print(f"{', '.join(reports)}: {'agree' if same else 'DISAGREE'}", flush=True)
    return same


def compare_shortcuts(subject: Subject) -> bool:
    subject.empty_cache()
    unchanged = {
        "a full parse": subject.report("--full-parse"),
        "an empty cache": subject.report(),
        "a warm cache": subject.report(),
    }
    copy = Copy(subject)
    copy.report()
    for source, edit in zip(copy.sources[::2], cycle(EDITS.values())):
        edit(source.file)
    edited = {"the cache after edits": copy.report(), "no cache": copy.report("--no-cache")}
    return agree(unchanged) & agree(edited)
