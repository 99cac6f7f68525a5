"""How long a scan takes, as ratios to the time to merely read and parse the same files.

    python tests/benchmarks/scan.py              a generated app of 400 files, then one of 4,000
    python tests/benchmarks/scan.py FOLDER       a copy of that repository

Each time is taken in a fresh process, and is the least of three rounds. CPU time includes the workers'.
Time on the clock means little unless the machine is otherwise idle.
"""

import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from string import Template
from typing import NamedTuple

from tree_sitter import Parser

from trout_nb.repository.files import Files
from trout_nb.repository.syntax import language_of
from trout_nb.source import scan
from trout_nb.source.app import is_source
from trout_nb.source.workers import cores

ROUNDS = 3
FILES_PER_SCREEN = 8
TEMPLATES = Path(__file__).with_name("scan_app")


def generate(root: Path, count: int) -> None:
    """An app that loads all of its `count` files, with a table and a migration for each screen."""
    screens = range(count // FILES_PER_SCREEN)
    files = {
        "index.html": '<script type="module" src="/src/main.tsx"></script>',
        "src/lib/supabase.ts": "export const supabase = createClient(import.meta.env.VITE_SUPABASE_URL);",
        "src/components/ui.tsx": "".join(
            f"export const {name} = (props) => <div {{...props}} />;\n"
            for name in ("Badge", "Button", "Card", "Input")
        ),
        "src/main.tsx": _main(screens),
    }
    for screen in screens:
        parts = [f"Part{screen}x{part}" for part in range(1, FILES_PER_SCREEN)]
        files[f"src/pages/Page{screen}.tsx"] = _feature(f"Page{screen}", screen, parts)
        files |= {f"src/components/{part}.tsx": _feature(part, screen, []) for part in parts}
        files[f"supabase/migrations/{screen:05}_table.sql"] = _migration(f"table_{screen}")
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")


def _main(screens: range) -> str:
    pages = "".join(f'const Page{one} = lazy(() => import("./pages/Page{one}"));\n' for one in screens)
    routes = "".join(f'<Route path="/page-{one}/:id" element={{<Page{one} />}} />\n' for one in screens)
    return (
        'import { lazy } from "react";\nimport { createRoot } from "react-dom/client";\n'
        f'import {{ BrowserRouter, Route, Routes }} from "react-router-dom";\n{pages}'
        f"createRoot(document.body).render(<BrowserRouter><Routes>\n{routes}</Routes></BrowserRouter>);\n"
    )


def _feature(name: str, screen: int, parts: list[str]) -> str:
    feature, card = (Template((TEMPLATES / f"{one}.tsx.txt").read_text()) for one in ("Feature", "Card"))
    names = {"name": name, "table": f"table_{screen}"}
    return feature.safe_substitute(
        names,
        imports="\n".join(f'import {part} from "@/components/{part}";' for part in parts),
        cards="".join(card.safe_substitute(names, number=number) for number in range(1, 5)),
        children="\n".join(f"      <{part} />" for part in parts),
    )


def _migration(table: str) -> str:
    return (
        f"create table {table} (id uuid primary key, user_id uuid references auth.users, title text);\n"
        f"alter table {table} enable row level security;\n"
        f'create policy "Own rows" on {table} using (auth.uid() = user_id);\n'
    )


def read_and_parse(root: Path) -> None:
    for path in filter(is_source, Files(root).paths):
        Parser(language_of(path)).parse((root / path).read_bytes())


def cached_scan(root: Path) -> None:
    scan(root, cache=root.with_name("cache"))


class Cost(NamedTuple):
    clock: float
    cpu: float
    megabytes: float


def _timed(work: Callable[[Path], None], root: Path) -> Cost:
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    work(root)
    own, worker = (
        resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    kilobytes = own + worker * (cores() - 1)  # at most, and in Linux's unit
    return Cost(time.perf_counter() - clock, sum(os.times()[:4]) - cpu, kilobytes / 1024)


def in_fresh_process(work: Callable[[Path], None], root: Path) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_timed, work, root).result()


def measure(root: Path) -> Cost:
    """Prints the figures, and returns the cost of a cold scan."""
    sources = list(filter(is_source, Files(root).paths))
    edited = root / next((path for path in sources if "/pages/" in path), sources[0])
    rounds = []
    for _ in range(ROUNDS):
        shutil.rmtree(root.with_name("cache"), ignore_errors=True)
        before = [in_fresh_process(read_and_parse, root), in_fresh_process(cached_scan, root)]
        edited.write_bytes(edited.read_bytes() + b'\nconsole.log("edited");\n')
        rounds.append([*before, in_fresh_process(cached_scan, root)])
    floor, cold, rescan = (Cost(*map(min, *costs)) for costs in zip(*rounds, strict=True))
    print(f"{len(sources)} files, at most {cold.megabytes:.0f} MB")
    for kind in ("clock", "cpu"):
        parse, first, second = (getattr(cost, kind) for cost in (floor, cold, rescan))
        print(
            f"  {kind:5}  read and parse {parse:.2f} s; cold scan {first:.2f} s ({first / parse:.2f}x); "
            f"rescan {second:.2f} s ({first / second:.1f}x faster)"
        )
    return cold


def main(scratch: Path, folders: list[str]) -> None:
    for index, folder in enumerate(folders):
        ignored = shutil.ignore_patterns(".git", "node_modules")
        measure(shutil.copytree(folder, scratch / str(index) / "app", symlinks=True, ignore=ignored))
    if not folders:
        small, large = (scratch / str(count) / "app" for count in (400, 4000))
        generate(small, 400)
        generate(large, 4000)
        first, second = measure(small), measure(large)
        print(f"Ten times the files took {second.cpu / first.cpu:.1f} times the CPU time.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), sys.argv[1:])
