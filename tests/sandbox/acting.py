"""What the tests do to a project, as its owner or its users would."""

import json

import yaml

from trout_nb.model.seed import PASSWORD

LATER = "supabase/migrations/20250301000000_later.sql"


def migrate(app, sql, name=LATER):
    (app.path / name).write_text(sql, encoding="utf-8")


def seed_file(app, table):
    return app.path / f".trout/sandbox/tables/{table}.yaml"


def rows(app, table):
    return yaml.safe_load(seed_file(app, table).read_text(encoding="utf-8"))["rows"]


def accounts(app):
    listed = yaml.safe_load((app.path / ".trout/sandbox/seed.yaml").read_text(encoding="utf-8"))["accounts"]
    return {account["role"]: account for account in listed}


def stored(app):
    files = (path for path in (app.path / ".trout").rglob("*") if path.is_file())
    return {path.relative_to(app.path): path.read_bytes() for path in files}


def send(lite, request, role=None):
    """`request` is a method, a path and perhaps JSON. Gives the status and the JSON of the reply."""
    method, path, *body = request.split(" ", 2)
    headers = {"content-type": "application/json", "prefer": "return=representation"}
    if role:
        signing_in = json.dumps({"email": f"{role}@example.com", "password": PASSWORD})
        _, session = send(lite, f"POST /auth/v1/token?grant_type=password {signing_in}")
        headers["authorization"] = f"Bearer {session['access_token']}"
    reply = lite.fetch(method, path, headers, "".join(body).encode())
    return reply.status, json.loads(reply.body or "null")
