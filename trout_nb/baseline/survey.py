"""What a look saw: each screen and endpoint, as each role."""

from dataclasses import dataclass, field

from trout_nb.model.observation import Observation
from trout_nb.model.scenario import Kind, Subject
from trout_nb.model.verdict import Obstacle


@dataclass(frozen=True)
class Probe:
    subject: Subject
    seen: Observation


@dataclass
class Survey:
    roles: list[str]
    """The roles that could sign in, and the visitor."""
    probes: dict[tuple[str, str, str], Probe] = field(default_factory=dict)
    """By kind, target and role."""
    crossings: list[Probe] = field(default_factory=list)
    """One role's visits to another's data."""
    on_other_devices: list[Probe] = field(default_factory=list)
    linked_from: dict[str, str] = field(default_factory=dict)
    """Routes that only a link gave away, each with the screen that has the link."""
    doubts: dict[tuple[Kind, str], str] = field(default_factory=dict)
    """What was not asked for, by kind and target, each with why."""
    shut_out: dict[str, Obstacle] = field(default_factory=dict)

    def add(self, probe: Probe) -> None:
        self.probes[probe.subject.kind, probe.subject.target, probe.subject.role] = probe

    def sorted(self, kind: str | None = None) -> list[Probe]:
        """In an order that does not depend on which visit finished first."""
        found = [
            p for p in self.probes.values() if kind in (None, p.subject.kind) and p.subject.role in self.roles
        ]
        return sorted(
            found, key=lambda p: (p.subject.base or "", p.subject.target, self.roles.index(p.subject.role))
        )
