"""Reads time traces independently of xraykit, to check it against."""

import gzip
import json
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Span:
    name: str
    detail: str
    start: int
    end: int
    lane: int
    children: list = field(default_factory=list)

    def descendants(self):
        for child in self.children:
            yield child
            yield from child.descendants()


def load(path):
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)


def totals(*paths):
    """The microseconds and the counts of the Total rows, added up by name."""
    time, count = Counter(), Counter()
    for path in paths:
        for event in load(path)["traceEvents"]:
            if event["name"].startswith("Total "):
                time[event["name"][6:]] += event["dur"]
                count[event["name"][6:]] += event["args"]["count"]
    return time, count


def spans(path):
    events = load(path)["traceEvents"]
    for event, following in zip(events, events[1:]):
        if event["ph"] in "Xb" and not event["name"].startswith("Total "):
            end = event["ts"] + event["dur"] if event["ph"] == "X" else following["ts"]
            yield Span(event["name"], event.get("args", {}).get("detail", ""), event["ts"], end, event["tid"])


def roots(path):
    """The top-level spans. Fails unless the rest nest inside them, and come before their parents."""
    top, open_spans = [], []
    for span in reversed(list(spans(path))):
        while open_spans and (open_spans[-1].lane != span.lane or span.start < open_spans[-1].start):
            later = open_spans.pop()
            assert later.lane != span.lane or span.end <= later.start, (span.name, later.name)
        assert not open_spans or span.end <= open_spans[-1].end, (span.name, open_spans[-1].name)
        (open_spans[-1].children if open_spans else top).append(span)
        open_spans.append(span)
    return sorted(top, key=lambda span: span.start)
