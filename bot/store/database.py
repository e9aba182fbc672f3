"""Connecting to the database and bringing its schema up to date."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock

from bot.errors import Unavailable
from bot.settings import Settings
from explainers.errors import BadInput

_MIGRATIONS = Path(__file__).parent / "migrations"
_SECONDS_BUSY = 30
_POSTGRESQL = {"connect_timeout": 10, "client_encoding": "utf8"}
_MIGRATION_LOCK = 0x61736B776879  # "askwhy"


class Database:
    def __init__(self, url: sa.URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        try:
            self._engine = sa.create_engine(
                url,
                hide_parameters=True,  # errors are logged, and parameters hold people's text
                json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
                max_overflow=30,  # as many as asyncio has threads
                pool_pre_ping=not self.is_sqlite,
                connect_args={"timeout": _SECONDS_BUSY} if self.is_sqlite else _POSTGRESQL,
            )
        except ImportError:
            raise BadInput('PostgreSQL needs its driver: pip install "psycopg[binary]".') from None
        if self.is_sqlite:
            sa.event.listen(self._engine, "connect", _configure_sqlite)
        try:
            self._migrate()
        except CommandError:
            raise BadInput("The database was written by a newer askwhy; upgrade this one to read it.") from None

    @classmethod
    def open(cls, settings: Settings) -> Self:
        if settings.database is None:
            return cls.in_folder(settings.home)
        try:
            url = sa.make_url(settings.database.get_secret_value())
        except (sa.exc.ArgumentError, ValueError):
            url = None
        if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
            raise BadInput("ASKWHY_DATABASE must be a PostgreSQL address such as postgresql://user@host/askwhy.")
        return cls(url.set(drivername="postgresql+psycopg"))

    @classmethod
    def in_folder(cls, home: Path) -> Self:
        file = home / "askwhy.db"
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not file.exists():  # closing a file that SQLite has open would drop its locks
                file.touch(mode=0o600)
            with FileLock(home / "askwhy.lock"):
                return cls(sa.URL.create("sqlite", database=str(file)))
        except OSError as error:
            raise BadInput(f"Cannot write to {home} ({error.strerror}); set ASKWHY_HOME to another folder.") from None

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except sa.exc.IntegrityError:
            raise
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            reason = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise Unavailable(f"The database cannot be used: {reason.rstrip('.')}.") from error

    def rows(self, query: sa.Executable) -> list[dict[str, Any]]:
        with self.transaction() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]

    def change(self, statement: sa.Executable) -> int:
        with self.transaction() as connection:
            return connection.execute(statement).rowcount

    def check(self) -> None:
        self.rows(sa.select(sa.literal(1)))

    def forget_deleted(self) -> None:
        """SQLite's write-ahead log still holds deleted rows until it is emptied."""
        if self.is_sqlite:
            with self.transaction() as connection:
                # Emptying it holds up writers, so it does not wait long for somebody's slow read.
                for pragma in ("busy_timeout=2000", "wal_checkpoint(TRUNCATE)", f"busy_timeout={_SECONDS_BUSY * 1000}"):
                    connection.exec_driver_sql(f"PRAGMA {pragma}")

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        with self.transaction() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                connection.exec_driver_sql("BEGIN")  # the driver would commit each schema change by itself
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _configure_sqlite(connection: Any, _: Any) -> None:
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")
