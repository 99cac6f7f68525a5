import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from trout_nb.source import scan, workers
from trout_nb.source.workers import Workers

ITEMS = [f"item {number}" for number in range(20)]
DONE = {item: item.encode() for item in ITEMS}
PROJECT = {
    "package.json": '{"dependencies": {"next": "15"}}',
    "lib/db.ts": "export const count = (table) => db.from(table).insert({ é: 1 });",
    "lib/broken.ts": "export const seen = () => { let = = 1; };",
    "app/page.tsx": 'import { count } from "../lib/db"; export default () => { count("visits"); };',
    "app/api/a/route.ts": 'import { count } from "../../../lib/db"; export const GET = () => count("a");',
    "app/api/b/route.ts": 'import { seen } from "../../../lib/broken"; export const GET = () => seen();',
    "app/actions.ts": '"use server"; export async function pay() { await db.rpc("pay"); }',
    "supabase/migrations/1.sql": "create function pay() returns void language sql as $$ delete from t $$;",
}


@pytest.fixture
def started(monkeypatch):
    """The processes of the workers, on a machine with three cores."""
    processes, start = [], subprocess.Popen

    def noting(command, **options):
        process = start(command, **options)
        processes.extend([process] if "-P" in command else [])
        return process

    monkeypatch.setattr(workers, "cores", lambda: 3)
    monkeypatch.setattr(subprocess, "Popen", noting)
    yield processes
    assert all(process.returncode is not None for process in processes)
    assert "trout-scan" not in [thread.name for thread in threading.enumerate()]


@pytest.fixture
def all_in_workers(monkeypatch, started):
    """This process waits for the workers to take every batch, however little there is."""

    def wait(self):
        while not self._waiting.empty() and any(one.is_alive() for one in self._workers):
            time.sleep(0.01)
        return next_batch(self)

    next_batch = Workers._next_batch
    monkeypatch.setattr(workers, "SECONDS_PER_WORKER", 0)
    monkeypatch.setattr(Workers, "_next_batch", wait)


def shared(job=str.encode, here=None, seconds=1.0):
    with Workers(job, here) as pool:
        for item in ITEMS:
            pool.add(item, seconds)
        results = list(pool.finish())
    assert len(results) == len(ITEMS)
    return dict(results)


def test_little_work_starts_no_worker(started):
    assert (shared(seconds=0.001), started) == (DONE, [])


def test_one_core_starts_no_worker(started, monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 1)
    assert (shared(), started) == (DONE, [])


@pytest.mark.usefixtures("all_in_workers")
def test_workers_serve_a_thread_and_import_nothing_from_the_current_folder(tmp_path, monkeypatch, started):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for name in ("pickle.py", "trout_nb.py"):
        (tmp_path / name).write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor() as threads:
        assert threads.submit(shared, here=lambda _: b"here").result() == DONE
    assert len(started) == 2
    assert not (tmp_path / "ran").exists()


@pytest.mark.usefixtures("all_in_workers")
@pytest.mark.parametrize("python", ["/no/such/python", None, shutil.which("false"), shutil.which("echo")])
def test_the_work_is_done_here_when_no_worker_starts(monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    assert shared() == DONE


@pytest.mark.usefixtures("all_in_workers")
def test_what_a_worker_took_is_done_here_when_it_dies():
    assert shared(job=sys.exit, here=str.encode) == DONE


@pytest.mark.usefixtures("all_in_workers")
def test_an_interrupt_ends_workers_that_are_busy(started):
    with pytest.raises(KeyboardInterrupt), Workers(time.sleep) as pool:
        pool.add(600, 1)
        pool.add(600, 1)
        pool._next_batch()  # which waits until both are taken
        raise KeyboardInterrupt
    assert [process.returncode is None for process in started] == [False, False]


def test_workers_make_the_same_map_as_one_process(write, request, monkeypatch):
    expected = scan(root := write(PROJECT))
    assert all(one.effects for one in (*expected.screens, *expected.endpoints))
    request.getfixturevalue("all_in_workers")
    monkeypatch.setattr("trout_nb.source.reading.reader.read_module", None)
    monkeypatch.setattr("trout_nb.source.effects.traces.ServerTracer", None)
    assert scan(root) == expected


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import sys, time; sys.path.insert(0, {str(Path(workers.__file__).parents[2])!r})\n"
        "from trout_nb.source import workers\n"
        "workers.cores = lambda: 2\n"
        "with workers.Workers(str.encode, here=lambda _: b'here') as pool:\n"
        "    pool.add('there', 1)\n"
        "    while not pool._waiting.empty() and pool._workers[0].is_alive(): time.sleep(0.01)\n"
        "    print(list(pool.finish()))\n"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (ran.stdout, ran.stderr) == ("[('there', b'there')]\n", "")
