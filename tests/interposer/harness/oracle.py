"""Compares findings with the changes that the `oracle` program reads for itself when nothing watches it."""

import json
import re
from collections import Counter, defaultdict, namedtuple
from functools import cache
from pathlib import Path

Change = namedtuple("Change", "region state index object_type frame object before after")


@cache
def enum_numbers():
    headers = "".join(Path("/usr/include/GL", name).read_text() for name in ("gl.h", "glext.h"))
    return {name: int(number, 0) for name, number in re.findall(r"#define (GL_\w+)\s+(0x[0-9A-F]+|\d)\s", headers)}


def numbers(value):
    values = value if isinstance(value, list) else [value]
    return tuple(float(enum_numbers()[one] if isinstance(one, str) else one) for one in values)


def changes_printed(stdout):
    """As in a report, a change has no index if all draw buffers or viewports changed alike."""
    runs = defaultdict(lambda: [[]])
    for line in map(json.loads, stdout.splitlines()):
        change = Change(line["region"], line["state"], None, line["object_type"], line["frame"], line["object"],
                        numbers(line["before"]), numbers(line["after"]))
        index = None if line["index"] < 0 else line["index"]
        alike = runs[change, line["siblings"]]
        if index in alike[-1]:  # Another run of the frame has done the same.
            alike.append([])
        alike[-1].append(index)
    return [change._replace(index=index) for (change, siblings), alike in runs.items() for changed in alike
            for index in ([None] if len(changed) == siblings else changed)]


def first_change_of(finding):
    about = finding.get("object", {})
    return Change(finding["region"], finding["state"], finding.get("index"), about.get("type", ""),
                  finding["first_frame"], about.get("name", 0), numbers(finding["before"]),
                  numbers(finding["after"]))


def subject_of(change):
    """What a report counts together. It may split that in two, by whether the value left is the default."""
    return change.region, change.state, change.index, change.object_type


def disagreements(findings, changes):
    """The counts must be equal, each finding must show a true change, and one must show the first."""
    reported = Counter()
    shown = set()
    for finding in findings:
        change = first_change_of(finding)
        shown.add(change)
        reported[subject_of(change)] += finding["count"]
    yield from (f"invented: {change}" for change in shown - set(changes))

    # A run that changes several objects alike counts once for each.
    happened = defaultdict(list)
    for change in changes:
        happened[subject_of(change)].append(change)
    for subject in happened.keys() | reported.keys():
        if len(happened[subject]) != reported[subject]:
            yield f"{subject} changed {len(happened[subject])} times, reported {reported[subject]} times"
        first_frame = min((change.frame for change in happened[subject]), default=None)
        first = {change for change in happened[subject] if change.frame == first_frame}
        if first and not first & shown:
            yield f"missed: {first}"
