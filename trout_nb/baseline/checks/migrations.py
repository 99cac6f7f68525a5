"""New migrations apply, make nothing unsafe, and leave the code the columns that it uses."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Self

from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Fault, Miss, Occasion, Takes
from trout_nb.model.observation import Observation
from trout_nb.model.sandbox import GRAVE, FailedStatement, SandboxFindings, SandboxWarning

_FAILING = FailedStatement(file="injected.sql", line=1, message="Injected fault", digest="injected")
_OPEN = SandboxWarning(code=GRAVE[0], subject="injected", message="Injected fault.")


def _found(seen: Observation) -> SandboxFindings:
    return seen.sandbox or SandboxFindings()


def _more(places: Iterable[str]) -> str:
    """Accepting a failure accepts all of them, so each is named."""
    return f"; there is more on {listed}" if (listed := ", ".join(dict.fromkeys(places))) else ""


def _fault(name: str, **changes: object) -> Fault:
    return Fault(name, lambda seen: replace(seen, sandbox=_found(seen).model_copy(update=changes)))


class MigrationsApply(Check):
    kind = "migrations"
    occasions = frozenset({Occasion.POLICY})
    blame = Blame.CAUSE
    fault = _fault("a migration that fails", failures=(_FAILING,))

    tolerated: tuple[str, ...] = ()
    """Digests of the statements that failed already."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        known = sorted({failure.digest for failure in _found(takes[0]).failures})
        yield cls(expect="every new statement applies", tolerated=tuple(known))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        new = [failure for failure in _found(seen).failures if failure.digest not in self.tolerated]
        if not (certain := [failure for failure in new if not failure.doubtful]):
            said = (
                f"{one.file}:{one.line} could not be applied in the sandbox ({one.message})" for one in new
            )
            return Miss(next(said), harmless=True) if new else None
        first, *others = certain
        how = "fails on existing rows" if first.on_rows else "fails"
        more = _more(f"line {one.line}" for one in others)
        return Miss(
            f"a migration {how} ({first.message}){more}", first.file, source=f"{first.file}:{first.line}"
        )

    def is_looser_than(self, earlier: Self) -> bool:
        return not set(self.tolerated) <= set(earlier.tolerated)


class NothingUnsafe(Check):
    kind = "hazards"
    occasions = frozenset({Occasion.POLICY})
    blame = Blame.HEALTH
    fault = _fault("a new hole", hazards=(_OPEN,))

    tolerated: tuple[str, ...] = ()

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        known = sorted({f"{hazard.code} {hazard.subject}" for hazard in _found(takes[0]).hazards})
        yield cls(expect="nothing new is unsafe", tolerated=tuple(known))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        new = [one for one in _found(seen).hazards if f"{one.code} {one.subject}" not in self.tolerated]
        if not new:
            return None
        first, *others = [one for code in GRAVE for one in new if one.code == code] or new
        source = f"{first.file}:{first.line}" if first.file else ""
        return Miss(
            first.message[0].lower()
            + first.message[1:].rstrip(".")
            + _more(one.subject for one in others if one.subject != first.subject),
            cause=source,
            request=first.request or "",
            harmless=first.code not in GRAVE,
            exposes=first.code in GRAVE[:3],
            source=source,
        )

    def is_looser_than(self, earlier: Self) -> bool:
        return not set(self.tolerated) <= set(earlier.tolerated)


class FitsTheCode(Check):
    kind = "columns"
    occasions = frozenset({Occasion.POLICY})
    blame = Blame.CAUSE + 1

    columns: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    """Those that an insert had to give already. The code may give them in a way that the scan does not see."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        if table := _found(takes[0]).table:
            yield cls(
                expect="it has what the code uses, and needs no more",
                columns=table.columns,
                required=table.required,
            )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        found = _found(seen)
        if not found.exists:
            return (
                Miss("it is gone, and the code still uses it")
                if found.used
                else Miss("it is gone", harmless=True)
            )
        if (table := found.table) is None:
            return Miss("its policies are no longer known", harmless=True)
        if gone := [name for name in self.columns if name in found.named and name not in table.columns]:
            return Miss(
                f"the column {gone[0]} is gone, and the code still uses it", table.source, source=table.source
            )
        # An insert whose columns the scan cannot see at all may give any.
        if found.sent and (
            unsent := [name for name in table.required if name not in (*self.required, *found.sent)]
        ):
            said = f"the column {unsent[0]} is now required, and the app's insert does not give it"
            return Miss(said, table.source, source=table.source)
        return None

    def faults(self, seen: Observation, app: AppIndex) -> list[Fault]:
        return [_fault("the table dropped", exists=False)] if _found(seen).used else []

    def is_looser_than(self, earlier: Self) -> bool:
        return not (set(self.columns) >= set(earlier.columns) and set(self.required) <= set(earlier.required))
