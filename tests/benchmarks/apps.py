"""The app that a benchmark measures: the demo shop, or one that is already served on loopback.

For the latter a JSON file gives its `folder`, its `url` and its `accounts` by role, as EMAIL:PASSWORD. Its sign-in
form must be at /auth. `change` is a command, run in a copy of the folder, that changes one page there and deploys
that. `restore` is one that deploys the first version again, with its first data.
"""

import contextlib
import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from notebooks.demo_shop import DemoShop

_ABOUT = "src/pages/About.tsx"
_SECTION = {"find": "</h1>", "replace": "</h1><h2>Opening hours</h2><button>Call us</button>"}


@dataclass
class App:
    folder: Path
    url: str
    accounts: dict[str, str]
    change_one_page: Callable[[Path], object]
    restore: Callable[[], object]
    rounds: int

    def copy_to(self, target):
        return shutil.copytree(
            self.folder, target, ignore=shutil.ignore_patterns(".trout", "node_modules", "dist")
        )


@contextlib.contextmanager
def served(described):
    if described:
        given = json.loads(Path(described).read_bytes())
        yield App(
            Path(given["folder"]),
            given["url"],
            given["accounts"],
            lambda folder: subprocess.run(given["change"], shell=True, cwd=folder, check=True),
            lambda: subprocess.run(given["restore"], shell=True, check=True),
            rounds=1,
        )
        return
    with DemoShop() as shop:

        def change(folder):
            page = folder / _ABOUT
            page.write_text(page.read_text(encoding="utf-8").replace(*_SECTION.values()), encoding="utf-8")
            shop.break_with({"edits": [{"file": _ABOUT, **_SECTION}]})

        yield App(shop.folder, shop.url, shop.accounts, change, shop.repair, rounds=5)
