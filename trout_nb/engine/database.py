"""Reads the app's Supabase directly, as a role: for what a table holds back, and for what a server had to show."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from trout_nb.baseline.checks.lists import OnlyMatchingRows, Order
from trout_nb.baseline.checks.marks import Mark
from trout_nb.baseline.checks.totals import Total
from trout_nb.baseline.checks.values import Value
from trout_nb.baseline.records import MAX_RECORDS
from trout_nb.deployment.browser import Browser
from trout_nb.deployment.database import Database
from trout_nb.model.map import Map
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.scenario import Scenario, Subject
from trout_nb.model.server_code import ServerCode
from trout_nb.model.visit import ANONYMOUS, Visit

NO_DATABASE = (
    "Supabase's URL and public key are not known, so no table was asked what it holds back or compared with a screen. "
    "Set NEXT_PUBLIC_SUPABASE_URL and NEXT_PUBLIC_SUPABASE_ANON_KEY in the app's .env.local or in the environment."
)

_OF_RECORDS = (Value, Mark, OnlyMatchingRows, Order)


class DatabaseReader:
    def __init__(self, browser: Browser, source: Map) -> None:
        self._browser = browser
        # A page that calls Supabase itself shows which project is deployed, and the folder only which is likely.
        self._keys = source.public_keys if ServerCode(source).renders_screens else ()
        functions = {operation.table for operation in source.data_operations if operation.operation == "rpc"}
        self._reaches = {
            screen.route: [
                table for table in screen.reaches if table not in functions and table.isidentifier()
            ]
            for screen in source.screens
            if screen.effects is not None
        }
        self._tables: dict[tuple[str, str], asyncio.Task[tuple[Exchange, ...]]] = {}
        self._has_been_home: set[str] = set()
        self.missed = False
        """It was needed, and neither the app nor the folder says where it is."""

    async def hidden_rows(self, subject: Subject) -> list[str]:
        """The URL that asks for one row that the role must not get or, with an owner, for all rows.

        Empty if the database is not known.
        """
        if not (database := await self._of(subject.role)):
            return []
        if subject.owner:
            both = await self._of(subject.owner)
            return [f"{database.url}{subject.target}?limit={MAX_RECORDS}"] if both else []
        query = "&".join(filter(None, [subject.hidden.replace(":me", database.user_id), "limit=1"]))
        return [f"{database.url}{subject.target}?{query}"]

    async def behind(self, subject: Subject, afresh: bool) -> Callable[[Observation], Observation]:
        """Reads the tables that a server-rendered screen reaches, and gives what adds them to an observation."""
        names = self._reaches.get(subject.target, []) if subject.kind == "screen" else []
        if isinstance(subject, Scenario) and not subject.checks_of(Total):
            checked = {check.request for check in subject.checks if isinstance(check, _OF_RECORDS)}
            names = [name for name in names if f"GET /rest/v1/{name}" in checked]
        if not names or not (database := await self._of(subject.role)):
            return lambda seen: seen
        tables: tuple[Exchange, ...] = ()
        for name in names:
            if afresh or (subject.role, name) not in self._tables:
                read = self._read(subject.role, f"{database.url}/rest/v1/{name}?select=*&limit={MAX_RECORDS}")
                self._tables[subject.role, name] = asyncio.create_task(read)
            tables += await self._tables[subject.role, name]
        return lambda seen: replace(seen, tables=tables, user_id=database.user_id)

    async def _read(self, role: str, url: str) -> tuple[Exchange, ...]:
        return (await self._browser.observe(Visit(role, "/", url, base="supabase"))).exchanges[-1:]

    async def _of(self, role: str) -> Database | None:
        found = await self._browser.database(role, self._keys)
        if found is None and role not in self._has_been_home:
            # The app shows its key and the role's token with its first request.
            self._has_been_home.add(role)
            await self._browser.observe(Visit(role, "/", "/"))
            found = await self._browser.database(role, self._keys)
        self.missed |= found is None and role == ANONYMOUS
        return found
