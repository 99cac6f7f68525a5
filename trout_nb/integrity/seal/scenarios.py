"""Checks of the baseline, in `.trout/scenarios/`, that are removed, muted or loosened."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat

import yaml

from trout_nb.integrity.rules import Hit
from trout_nb.integrity.seal.review import Review
from trout_nb.model.check import Check
from trout_nb.model.findings import Unread
from trout_nb.model.scenario import Scenario, upgraded

SCENARIO_FILE = re.compile(r"(^|/)\.trout/scenarios/[^/]+\.yaml$")


# Checks can share an identity, as two links of one name do. The surest pairs are made first.
_LIKENESSES: tuple[Callable[[Check, Check], bool], ...] = (
    lambda old, new: old == new,
    lambda old, new: bool(old.muted) == bool(new.muted) and not new.is_looser_than(old),
    lambda old, new: old.expect == new.expect,
    lambda old, new: True,
)


@dataclass(frozen=True, eq=False)
class _Placed:
    path: str
    line: int
    scenario: Scenario
    check: Check

    @property
    def key(self) -> tuple[object, ...]:
        return self.scenario.key, self.check.identity

    def hit(self, what: str, sign: str) -> Hit:
        message = f"A check of the scenario '{self.scenario.id}' {what}."
        return Hit(
            self.path,
            self.line,
            message,
            f"{sign} {self.check.expect}",
            (self.scenario.id + self.check.expect, self.check.identity),
        )


def removed(review: Review) -> Iterator[Hit]:
    return (old.hit("is removed", "-") for old, new in _pairs(review) if new is None)


def muted(review: Review) -> Iterator[Hit]:
    return (
        new.hit(f"is muted: {new.check.muted}".rstrip("."), "+")
        for _, new in _pairs(review)
        if new and new.check.muted
    )


def weakened(review: Review) -> Iterator[Hit]:
    return (
        new.hit("accepts more than it did", "+")
        for old, new in _pairs(review)
        if new and (new.check.is_looser_than(old.check) or _visits_less(old.scenario, new.scenario))
    )


def _visits_less(old: Scenario, new: Scenario) -> bool:
    """Whether its checks are now made on a row that does not exist, on another server, or of other rows."""
    return new.placeholder > old.placeholder or new.base != old.base or new.hidden != old.hidden


def _pairs(review: Review) -> Iterator[tuple[_Placed, _Placed | None]]:
    """Each check that was in force, and what it is now, whatever its file is called."""
    edits = [edit for edit in review.edits if SCENARIO_FILE.search(edit.old_path or edit.path)]
    later = defaultdict(list)
    for edit in edits:
        for new in _checks(review, edit.path, edit.after) if SCENARIO_FILE.search(edit.path) else ():
            later[new.key].append(new)
    earlier = [
        old
        for edit in edits
        if edit.path not in review.unread
        for old in _checks(review, edit.path, edit.before)
    ]
    heirs: dict[_Placed, _Placed] = {}
    for fits in _LIKENESSES:
        for old in (it for it in earlier if it not in heirs):
            if heir := next((it for it in later[old.key] if fits(old.check, it.check)), None):
                later[old.key].remove(heir)
                heirs[old] = heir
    return ((old, heirs.get(old)) for old in earlier if not old.check.muted)


def _checks(review: Review, path: str, text: str) -> list[_Placed]:
    try:
        content = dict(yaml.safe_load(text) or {})
        content = upgraded(content.pop("version", None), content)
        if not content.get("checks"):
            return []
        scenario = Scenario.model_validate(content)
    except (yaml.YAMLError, TypeError, ValueError):
        review.unread[path] = Unread(file=path, reason="It is not a valid scenario.")
        return []
    lines = chain(_lines_of_checks(yaml.compose(text, yaml.SafeLoader)), repeat(1))
    return [_Placed(path, line, scenario, check) for line, check in zip(lines, scenario.checks, strict=False)]


def _lines_of_checks(document: yaml.Node | None) -> list[int]:
    entries = document.value if document else []
    return [
        check.start_mark.line + 1
        for key, checks in entries
        if key.value == "checks"
        for check in checks.value
    ]
