import re
import shutil

from tests.sandbox.conftest import CLUB


def test_a_migration_is_checked_with_no_deployment(trout, tmp_path, empty):
    shutil.copytree(CLUB, tmp_path, dirs_exist_ok=True)

    code, made = trout("sandbox")
    assert (code, made["failed_statements"], made["roles"][:2]) == (0, [], ["anonymous", "primary"])
    assert {"name": "profiles", "origin": "migration", "rows": 6} in made["tables"]
    assert re.search(
        "bookings +none +read, add, change own +as primary", trout("sandbox", "--policies", text=True)[1]
    )
    assert trout("build", "--sandbox", "only")[0] == trout("run", "--sandbox", "ONLY")[0] == 0

    (tmp_path / "supabase/migrations/20250301000000_open.sql").write_text(
        "alter table guests disable row level security;"
    )
    code, run = trout("run")
    assert (code, run["causes"][0]["scenarios"]) == (1, ["policy-guests"])
    assert trout("accept", "policy-guests") == (0, {"accepted": ["policy-guests"], "retired": []})
    assert trout("run")[0] == 0
