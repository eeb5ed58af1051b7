"""Lets settings that differ in one token share an accessor, which halves the library's size."""

import re
from collections import Counter, defaultdict

_TOKEN = re.compile(r"\b0x[0-9a-f]{1,4}\b")


def _lifted(body: str, position: int) -> tuple[str, str]:
    """The body with its nth distinct token as a parameter, and that token."""
    token = list(dict.fromkeys(_TOKEN.findall(body)))[position]
    return re.sub(rf"\b{token}\b", "token", body), token


class SharedFunctions:
    """Numbers the functions that stand for the given bodies. 0 is left for none."""

    def __init__(self, bodies: list[str]) -> None:
        shapes: dict[tuple[str, int], list[str]] = defaultdict(list)
        for body in dict.fromkeys(bodies):
            shapes[_TOKEN.sub("", body), len(set(_TOKEN.findall(body)))].append(body)
        self._forms = {body: (body, "0") for body in bodies}
        for (_, count), alike in shapes.items():
            if count == 0:
                continue
            choices = [{body: _lifted(body, position) for body in alike} for position in range(count)]
            best = min(choices, key=lambda forms: len({shared for shared, _ in forms.values()}))
            users = Counter(shared for shared, _ in best.values())
            self._forms.update({body: form for body, form in best.items() if users[form[0]] > 1})
        shared_bodies = dict.fromkeys(shared for shared, _ in self._forms.values())
        self.numbers = {body: number for number, body in enumerate(shared_bodies, 1)}

    def number(self, body: str) -> int:
        return self.numbers[self._forms[body][0]]

    def accessor(self, body: str) -> str:
        return f"{{{self.number(body)}, {self._forms[body][1]}}}" if body else "nullptr"
