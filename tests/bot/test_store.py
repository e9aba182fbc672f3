"""The log, on SQLite and on a real PostgreSQL."""

import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

import bot.store
from bot.errors import Unavailable
from bot.records import Conversation, Message, Saved, StoredPhoto, TurnRecord
from bot.research import statistics
from bot.research.export import write_jsonl
from bot.research.sources import from_database, read_export
from bot.settings import Settings
from bot.store.archive import Archive, Selection
from bot.store.database import Database
from bot.store.log import Log, columns, took_part
from bot.store.schema import claims, metadata, photos
from explainers.errors import BadInput
from explainers.vision.photos import digest_of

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


def test_a_log_of_the_first_schema_opens_whole(tmp_path):
    engine = sa.create_engine(f"sqlite:///{tmp_path}/askwhy.db")
    done = TurnRecord(conversation="a", number=1, sent=Message(text=AWKWARD), task="t", status="done")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(bot.store.__file__).parent / "migrations"))
        command.upgrade(config, "0001")
        opened = Conversation(id="a", channel="slack", first_task="t", task="t", turn_count=1)
        connection.execute(metadata.tables["conversations"].insert(), columns(opened))
        connection.execute(metadata.tables["turns"].insert(), columns(done))
        connection.execute(metadata.tables["deliveries"].insert(), {"conversation": "a", "number": 1, "place": {}})
    engine.dispose()
    with closing(Database.in_folder(tmp_path)) as database:
        assert Log(database).turns("a") == [done]
        assert Log(database).claims.take_deliveries(set()) == [("a", 1, {})]
        assert Log(database).claims.take_deliveries(set()) == []


def test_a_turn_ends_once_whoever_ends_it(database):
    conversation(log := Log(database), "a", turns=0)
    first, second = (log.add_turn("a", Message(text="hi"), None, None, None) for _ in range(2))
    assert log.claims.before("a", second.number) == [first.number]
    assert log.finish_turn(first.model_copy(update={"status": "failed"}))
    assert not log.finish_turn(first.model_copy(update={"status": "done"}), [], [{"event": "late"}])
    assert (log.turn("a", 1).status, log.conversation("a").tracker) == ("failed", [])
    assert list(log.claims.renew([("a", 1), ("a", 2)])) == [("a", 2)]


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
    for id, jpeg in [("a", b"shared"), ("b", b"shared"), ("a", b"hers")]:
        log.photos.add(StoredPhoto(conversation=id, digest=digest_of(jpeg), jpeg=jpeg))
    assert not log.photos.has("b", digest_of(b"hers"))
    assert log.erase(took_part("ann")) == 1
    for table in set(metadata.sorted_tables) - {claims, photos}:
        assert [row.get("conversation") or row["id"] for row in database.rows(sa.select(table))] == ["b"]
    assert [row["jpeg"] for row in database.rows(sa.select(photos))] == [b"shared"]


def test_an_export_imports_into_either_database_without_loss(database, tmp_path):
    with closing(Database.in_folder(tmp_path / "source")) as source:
        conversation(Log(source), "long", turns=105, address="slack:U1")  # more than a page
        conversation(Log(source), "empty", turns=0, token_hash="abc")
        Log(source).photos.add(StoredPhoto(conversation="long", digest=digest_of(b"\xff\0"), jpeg=b"\xff\0"))
        (file := tmp_path / "log.jsonl").write_text(exported(source))
    for expected in (True, False):
        assert [Archive(database).add(c.conversation, c.turns, c.saved, c.photos) for c in read_export(file)] == [
            expected
        ] * 2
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
