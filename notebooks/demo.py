"""The whole job on the demo shop: look, facts, build and run, with a sandbox. Then two breaks, and their runs."""

import os
import sys
import tempfile

from demo_shop import DemoShop

import trout_nb as trout


def show(title: str, result: object) -> None:
    print(f"\n=== {title} ===\n{result}\n", flush=True)


def main() -> int:
    print("Starting the demo shop.", flush=True)
    with tempfile.TemporaryDirectory() as home, DemoShop() as shop:
        os.environ["TROUT_HOME"] = home
        app = trout.Project(shop.folder, url=shop.url)
        show("1. look", app.look())
        show("2. facts", app.facts())
        app.facts().set(
            account_primary=shop.accounts["primary"], account_secondary=shop.accounts["secondary"]
        )
        show("The backend, rebuilt from the migrations", app.sandbox())
        show("3. build, with two accounts given", app.build())
        show("4. run", healthy := app.run())

        shop.break_with("query-500")
        show(
            "The orders query starts to fail, and the page just says that there are none", broken := app.run()
        )

        shop.break_with("wrong-total")
        show("An order's total loses its tax, and the page looks fine", wrong := app.run())

        writes, calls = shop.writes(), shop.third_party_calls()
        print(f"The shop's servers received {len(writes)} writes and {len(calls)} third-party calls.")
        statuses = [run.status for run in (healthy, broken, wrong)]
        return 0 if (statuses, writes, calls) == (["pass", "fail", "fail"], [], []) else 1


if __name__ == "__main__":
    sys.exit(main())
