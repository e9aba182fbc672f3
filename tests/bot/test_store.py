"""The log, on SQLite and on a real PostgreSQL."""

import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import Unavailable
from bot.records import Conversation, Message, Saved
from bot.research import statistics
from bot.research.export import write_jsonl
from bot.research.sources import from_database, read_export
from bot.settings import Settings
from bot.store.archive import Archive, Selection
from bot.store.database import Database
from bot.store.log import Log, took_part
from bot.store.schema import metadata
from explainers.errors import BadInput

AWKWARD = "'); DROP TABLE turns; -- \0 😀 100% Été \\u0000\r\n"


def conversation(log, id, person="ann", turns=1, **fields):
    log.add_conversation(Conversation(id=id, channel="web", first_task="t", task="t", **fields))
    for number in range(turns):
        turn = log.add_turn(id, Message(text=AWKWARD), None, person, {"channel": "D1"})
        turn = turn.model_copy(update={"status": "done", "error": AWKWARD, "seconds": 0.1})
        log.finish_turn(turn, [Saved(conversation=id, id=str(number), kind="K", value=[AWKWARD])], [{"text": AWKWARD}])


def exported(database):
    write_jsonl(from_database(database, [], Selection()), out := io.StringIO())
    return out.getvalue()


def test_the_migrations_build_the_schema(database):
    with database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_any_text_is_kept_exactly_and_can_be_found(database):
    conversation(log := Log(database), "a")
    assert (
        log.turn("a", 1).sent.text
        == log.saved("a", "0").value[0]
        == log.conversation("a").tracker[0]["text"]
        == AWKWARD
    )
    found = [
        len(statistics.search(Archive(database), words)) for words in ("drop table", "éTÉ", "100%", "1_0", "input")
    ]
    assert found == [1, 1, 1, 0, 0]


def test_writers_at_once_share_an_address_and_never_a_number(database):
    log = Log(database)

    def write(id):
        opened = log.add_conversation(Conversation(id=id, channel="slack", address="here", first_task="t", task="t"))
        return log.add_turn(opened.id, Message(text="hi"), None, None, None).number

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(write, "abcdefgh")) == list(range(1, 9))


def test_erasing_a_person_leaves_no_row_of_theirs(database):
    conversation(log := Log(database), "a")
    conversation(log, "b", person="bo")
    assert log.erase(took_part("ann")) == 1
    for table in metadata.sorted_tables:
        assert [row.get("conversation") or row["id"] for row in database.rows(sa.select(table))] == ["b"]


def test_an_export_imports_into_either_database_without_loss(database, tmp_path):
    with closing(Database.in_folder(tmp_path / "source")) as source:
        conversation(Log(source), "long", turns=105, address="slack:U1")  # more than a page
        conversation(Log(source), "empty", turns=0, token_hash="abc")
        (file := tmp_path / "log.jsonl").write_text(exported(source))
    for expected in (True, False):
        assert [Archive(database).add(c.conversation, c.turns, c.saved) for c in read_export(file)] == [expected] * 2
    assert exported(database) == file.read_text()
    assert len(statistics.search(Archive(database), "")) == 1
    assert len(list(Archive(database).latest_turns())) == 105


def test_postgresql_going_away_is_a_refusal_and_needs_no_repair(postgresql, new_postgresql_database):
    url = new_postgresql_database()
    name = url.rpartition("/")[2]
    with (
        closing(Database.open(Settings(database=url))) as database,
        psycopg.connect(f"{postgresql}/postgres", autocommit=True) as admin,
    ):
        conversation(log := Log(database), "a")
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = %s", [name])
        with pytest.raises(Unavailable):
            log.conversation("a")
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert log.conversation("a").turn_count == 1


def test_the_file_is_private_and_a_newer_schema_is_refused(tmp_path):
    Database.in_folder(tmp_path).close()
    assert (tmp_path / "askwhy.db").stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(tmp_path / "askwhy.db")) as connection, connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInput, match="newer askwhy"):
        Database.in_folder(tmp_path)
