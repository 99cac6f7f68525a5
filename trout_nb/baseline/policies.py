"""The policy scenarios: one for each table, view and bucket of the sandbox, and one for the migrations as a whole."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from trout_nb.baseline import proof
from trout_nb.baseline.learn import learn
from trout_nb.model.app_index import AppIndex
from trout_nb.model.blueprint import qualified
from trout_nb.model.map import DataOperation, Map
from trout_nb.model.observation import Observation
from trout_nb.model.sandbox import ACTIONS, BUCKET, Action, SandboxFindings, SandboxRecord
from trout_nb.model.scenario import MIGRATIONS, Scenario, Subject
from trout_nb.model.visit import ANONYMOUS, Sabotage, Visit

ROLE = "everyone"

_COMMANDS: dict[str, tuple[Action, ...]] = {
    **{command: (command,) for command in ACTIONS},
    "upsert": ("insert", "update"),
}
_OF_FILES: dict[str, Action] = {
    **dict.fromkeys(("download", "list", "createSignedUrl", "createSignedUrls", "getPublicUrl"), "select"),
    "upload": "insert",
    "update": "update",
    "move": "update",
    "remove": "delete",
}


class Policies:
    """`covered` are the targets that have a scenario. What concerns any other table falls to the migrations' own."""

    def __init__(self, record: SandboxRecord, source: Map, covered: Collection[str] = ()) -> None:
        self._record = record
        self._source = source
        self._covered = set(covered) - {MIGRATIONS}
        self._tables = {table.name: table for table in record.access}
        self._open = {screen.route for screen in source.screens if not screen.guard}
        self._uses: defaultdict[str, list[DataOperation]] = defaultdict(list)
        for one in (one for one in source.data_operations if one.as_a_user):
            if one.table and one.operation != "rpc":
                self._uses[qualified(one.schema_name, one.table)].append(one)
            for table in one.embeds:
                self._uses[table].append(
                    one.model_copy(update={"operation": "select", "columns": (), "filters": ()})
                )

    def subjects(self) -> Iterator[Subject]:
        for target in (MIGRATIONS, *self._tables):
            yield Subject(kind="policy", target=target, role=ROLE, where="sandbox")

    def observe(self, target: str, whole: bool = False) -> Observation:
        """With `whole`, the migrations' scenario also sees what is covered, so that it outlives a table's scenario."""
        found = (
            self._the_rest(() if whole else self._covered) if target == MIGRATIONS else self._of_table(target)
        )
        return Observation(Visit(ROLE, target, target), sandbox=found)

    def record(self, subject: Subject, app: AppIndex) -> Scenario:
        """Learned from one take, since the sandbox gives the same every time, and then proven."""
        seen = self.observe(subject.target, whole=True)
        scenario = learn(subject, [seen], app)
        caught = {
            fault.name: proof.catches(scenario, seen, fault.inject(seen), app)
            for fault in proof.faults_for(scenario, seen, app)
            if not isinstance(fault.inject, Sabotage)
        }
        proven = {
            "catches": tuple(filter(caught.get, caught)),
            "misses": tuple(n for n in caught if not caught[n]),
        }
        return scenario.model_copy(update=proven)

    def _the_rest(self, covered: Collection[str]) -> SandboxFindings:
        hazards = [
            hazard for name, table in self._tables.items() if name not in covered for hazard in table.hazards
        ]
        return SandboxFindings(
            failures=tuple(one for one in self._record.failed_statements if one.table not in covered),
            hazards=(*hazards, *self._record.hazards),
            asked=self._record.calls,
        )

    def _of_table(self, name: str) -> SandboxFindings:
        table, uses = self._tables.get(name), self._uses[name]
        calls = (call for call in self._source.storage_calls if f"{BUCKET}{call.target}" == name)
        used = {
            *(c for one in uses for c in _COMMANDS[one.operation]),
            *(_OF_FILES.get(call.method) for call in calls),
        }
        reads = [one for one in uses if one.operation == "select"]
        guarded = bool(reads) and all(one.screens and self._open.isdisjoint(one.screens) for one in reads)
        signed_out: tuple[Action, ...] = ("insert",) if guarded else ("select", "insert")
        named = {column for one in uses for column in (*one.columns, *(it.column for it in one.filters))}
        return SandboxFindings(
            table=table,
            exists=table is not None or name in self._record.relations,
            failures=tuple(one for one in self._record.failed_statements if one.table == name),
            hazards=table.hazards if table else (),
            asked=tuple(
                one for one in (table.asked if table else ()) if one.role != ANONYMOUS or not guarded
            ),
            used=tuple(command for command in ACTIONS if command in used),
            used_signed_out=tuple(command for command in signed_out if command in used),
            named=tuple(sorted(filter(None, named))),
            sent=tuple(
                sorted(
                    {
                        column
                        for one in uses
                        if one.operation in ("insert", "upsert")
                        for column in one.columns
                    }
                )
            ),
        )
