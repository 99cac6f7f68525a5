import pytest

import trout_nb as trout
from tests.sandbox.acting import rows, send

TYPES = """
export type Database = {
  public: {
    Tables: {
      teams: {
        Row: { id: string; name: string; tier: Database["public"]["Enums"]["tier"]; tags: string[] | null }
        Insert: { id?: string; name: string; tier?: Database["public"]["Enums"]["tier"]; tags?: string[] | null }
        Relationships: []
      }
      notes: {
        Row: { id: number; team_id: string; colour: string | null; old: string | null }
        Insert: { id?: number; team_id: string }
        Relationships: []
      }
      players: {
        Row: { id: number; team_id: string; joined_at: string }
        Insert: { id?: number; team_id: string; joined_at?: string }
        Relationships: [
          { foreignKeyName: "plays_for"; columns: ["team_id"]; isOneToOne: false
            referencedRelation: "teams"; referencedColumns: ["id"] },
        ]
      }
      retired: { Row: { id: string }; Insert: { id?: string }; Relationships: [] }
    }
    Enums: { tier: "gold" | "silver" }
  }
}
"""
NOTES = """create table notes (id serial primary key, team_id uuid not null references teams, old text);
alter table notes enable row level security;
this is no statement;
alter table notes drop old;
drop table if exists retired;
"""
CODE = """export const all = (db) => [
  db.from("notes").select(), db.from("invoices").select(), db.from("nowhere").select(), db.rpc("tally"),
];"""
DUMP = """CREATE TYPE "public"."kind" AS ENUM ('a', 'b');
CREATE TABLE IF NOT EXISTS "public"."invoices" ("id" integer NOT NULL, "kind" "public"."kind", "user_id" "uuid");
CREATE TABLE IF NOT EXISTS "public"."notes" ("stale" integer);
COPY public.invoices (id, kind) FROM stdin;
1\tit's a real customer's
\\.
ALTER TABLE ONLY "public"."invoices" ADD CONSTRAINT "invoices_pkey" PRIMARY KEY ("id");
CREATE OR REPLACE FUNCTION "public"."me"() RETURNS "uuid" LANGUAGE "sql" AS $$ select auth.uid() $$;
CREATE POLICY "own" ON "public"."invoices" FOR SELECT USING (("user_id" = "public"."me"()));
CREATE POLICY "stale" ON "public"."notes" USING (true);
ALTER TABLE "public"."invoices" ENABLE ROW LEVEL SECURITY;
"""


def reaches(sandbox, role="primary", command="select"):
    found = sandbox.policies().to_frame()
    return dict(found[(found.role == role) & (found.command == command)][["table", "reach"]].to_numpy())


def test_what_the_migrations_lack_comes_from_the_types_and_then_from_a_dump(project, running):
    app = project(**{"1_notes.sql": NOTES, "src/types.ts": TYPES, "src/all.ts": CODE, "db/dump.sql": DUMP})
    sandbox = app.sandbox()
    assert {table.name: table.origin for table in sandbox.tables} == {
        "notes": "migration",
        "players": "types",
        "teams": "types",
    }
    assert sandbox.to_dict()["failed_statements"] == [
        {"file": "supabase/migrations/1_notes.sql", "line": 3, "message": 'syntax error at or near "this"'}
    ]
    assert set(rows(app, "notes")[0]) == {"id", "team_id", "colour"}
    assert reaches(sandbox) == {"notes": "none"}
    warnings = {(warning.code, warning.subject): warning.fix for warning in sandbox.warnings}
    assert warnings["missing_table", "invoices"].endswith("trout facts --set schema_file=db/dump.sql")
    assert {
        ("missing_table", "nowhere"),
        ("missing_function", "tally"),
        ("table_from_types", "teams"),
    } <= set(warnings)
    with running(app) as lite:
        status, players = send(lite, "GET /rest/v1/players?select=teams!plays_for(tier)")
        assert status == 200 and {player["teams"]["tier"] for player in players} == {"gold", "silver"}

    app.facts().set(schema_file="db\\dump.sql")
    sandbox = app.sandbox()
    assert {table.name: table.origin for table in sandbox.tables}["invoices"] == "dump"
    assert reaches(sandbox) == {"notes": "none", "invoices": "own"}


def test_an_undated_schema_comes_first_and_the_repository_s_own_seed_is_loaded(project):
    files = {
        "schema.sql": "create table plans (id serial primary key, name text);",
        "20250101_price.sql": "alter table plans add price integer; select pg_sleep(5);",
        "20261201_ungranted.sql": "create table drafts (id serial primary key);",
        "supabase/seed.sql": "insert into plans (name, price) values ('Basic', 5);",
    }
    sandbox = project(**files).sandbox()
    assert sandbox.failed_statements == ()
    assert {table.name: table.rows for table in sandbox.tables}["plans"] == 1
    # Since 30 October 2026, Supabase grants a new table to nobody.
    assert reaches(sandbox, "anonymous") == {"plans": "all", "drafts": "none"}


def test_a_repository_with_no_schema_is_told_what_to_add(project):
    with pytest.raises(trout.SetupError, match="schema_file") as raised:
        project(**{"src/all.ts": CODE}).sandbox()
    assert raised.value.code == "no_schema"


@pytest.mark.parametrize("path", ["missing.sql", "../outside.sql", "src"])
def test_a_schema_file_must_be_a_file_of_the_repository(project, tmp_path, path):
    (tmp_path / "outside.sql").write_text(DUMP)
    with pytest.raises(trout.SetupError, match="in the repository"):
        project(**{"src/all.ts": CODE}).facts().set(schema_file=path)
