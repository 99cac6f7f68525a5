"""The workbench's widget."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from trout_nb.api import forms
from trout_nb.api.jobs import Jobs
from trout_nb.api.paths import AnyPath
from trout_nb.api.service import ManagedProject, known_projects
from trout_nb.api.shown import Shown
from trout_nb.model.errors import TroutError
from trout_nb.report.html import as_html
from trout_nb.report.views.jobs import jobs_panel
from trout_nb.widgets.parts import button, field, remark, row

TABS = ("Result", "Map", "Facts", "Plan", "Gaps", "Suite", "Drafts", "History", "Log")


def open_workbench(path: AnyPath | None = None) -> Any:
    """A widget with every step behind a button: for the project at `path`, or else for all that were added."""
    return Workbench(path or os.environ.get("TROUT_PROJECT")).widget


class Workbench:
    def __init__(self, only: AnyPath | None) -> None:
        self.jobs = Jobs()
        self.jobs.changed = self._show_jobs
        status = self.jobs.monitor.status
        self.projects = ipywidgets.Dropdown(layout={"width": "22em"})
        self.source, self.url = field("folder or git URL"), field("URL that the app runs at")
        self.add = button("Add project", self._add, status)
        self.steps = {
            name: button(name, partial(self._start, name), status, "primary")
            for name in ("Look", "Build", "Run")
        }
        self.pages = {name: ipywidgets.VBox() for name in TABS}
        self.tabs = ipywidgets.Tab(list(self.pages.values()), titles=TABS)
        self._jobs_table = ipywidgets.HTML()
        self.pages["Log"].children = [self.jobs.monitor.log, self._jobs_table]
        adding = [] if only else [row(self.source, self.url, self.add)]
        self.widget = ipywidgets.VBox(
            [*adding, row(self.projects, *self.steps.values()), self.jobs.monitor.widget, self.tabs]
        )
        self.projects.observe(lambda _: self._open_project(), "value")
        self.tabs.observe(lambda _: self._fill(), "selected_index")
        self._list([ManagedProject(only).path] if only else known_projects())
        self._show_jobs()

    def _list(self, roots: list[Path], chosen: Path | None = None) -> None:
        self.projects.options = [(f"{root.name} ({root.parent})", root) for root in roots]
        self.projects.value = chosen or next(iter(roots), None)
        self._open_project()

    def _add(self) -> None:
        source, url = self.source.value, self.url.value

        def add() -> ManagedProject:
            project = ManagedProject.from_source(source, url)
            project.register(url, None)
            self._list(known_projects(), project.path)
            return project

        self.jobs.submit("Add", Path(), add, lambda _: None)

    def _start(self, name: str) -> None:
        project = ManagedProject(self.projects.value)

        def show(result: Shown) -> None:
            if self.projects.value == project.path:
                self.pages["Result"].children = [_drawn(result)]
                self.tabs.selected_index = 0

        self.jobs.submit(name, project.path, getattr(project, name.lower()), show)

    def _open_project(self) -> None:
        for step in self.steps.values():
            step.disabled = self.projects.value is None
        said = "Look at the app, give the facts that it asks for, then Build and Run."
        self.pages["Result"].children = [
            ipywidgets.HTML(remark(said if self.projects.value else "Add a project."))
        ]
        self._fill()

    def _fill(self) -> None:
        """A tab is drawn when it is opened, so that it is never stale and costs nothing until then."""
        name = TABS[self.tabs.selected_index or 0]
        if self.projects.value is None or name in ("Result", "Log"):
            return
        try:
            self.pages[name].children = self._contents(ManagedProject(self.projects.value))[name]()
        except TroutError as error:
            self.pages[name].children = [ipywidgets.HTML(remark(str(error), good=False))]

    def _contents(self, project: ManagedProject) -> dict[str, Callable[[], list[Any]]]:
        def plan() -> list[Any]:
            stored = project.stored_plan()
            return [_drawn(stored) if stored else ipywidgets.HTML(remark("Look at the app first."))]

        def history() -> list[Any]:
            runs = project.history()
            chart = [ipywidgets.Image(value=runs.plot()._repr_png_())] if len(runs) else []
            return [_drawn(runs), *chart]

        return {
            "Map": lambda: [_drawn(project.scan())],
            "Facts": lambda: [forms.facts_form(project.workspace, self.jobs).widget],
            "Plan": plan,
            "Gaps": lambda: [_drawn(project.gaps())],
            "Suite": lambda: [_drawn(project.suite())],
            "Drafts": lambda: [project.review()],
            "History": history,
        }

    def _show_jobs(self) -> None:
        self._jobs_table.value = as_html(jobs_panel(self.jobs.log.all()))


def _drawn(result: Shown) -> Any:
    return ipywidgets.HTML(result._repr_html_())
