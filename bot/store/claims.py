"""Which unfinished turns and replies a live server is working on. A claim that is not renewed lapses."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.records import now
from bot.store.database import Database
from bot.store.schema import claims, deliveries, turn_is

TurnId = tuple[str, int]
LAPSE = timedelta(seconds=10)


def _among(table: sa.Table, ids: Collection[TurnId]) -> sa.ColumnElement[bool]:
    return sa.tuple_(table.c.conversation, table.c.number).in_(list(ids))


class Claims:
    def __init__(self, database: Database) -> None:
        self._database = database

    def renew(self, ids: Collection[TurnId]) -> dict[TurnId, dict[str, Any]]:
        """Those that are still claimed. The rest were erased, or given up for dead."""
        rows = self._database.rows(sa.update(claims).where(_among(claims, ids)).values(renewed=now()).returning(claims))
        return {(row["conversation"], row["number"]): row for row in rows}

    def is_live(self, conversation: str, number: int) -> bool:
        live = sa.select(claims).where(turn_is(claims, conversation, number), claims.c.renewed > now() - LAPSE)
        return bool(self._database.rows(live))

    def before(self, conversation: str, number: int) -> list[int]:
        earlier = sa.select(claims.c.number).where(claims.c.conversation == conversation, claims.c.number < number)
        return [row["number"] for row in self._database.rows(earlier.order_by(claims.c.number))]

    def mark(self, conversation: str, number: int, **values: Any) -> None:
        self._database.change(sa.update(claims).where(turn_is(claims, conversation, number)).values(values))

    def take_deliveries(self, ours: Collection[TurnId]) -> list[tuple[str, int, dict[str, Any]]]:
        """Renews `ours`, and claims the replies whose server has gone."""
        lapsed = deliveries.c.renewed.is_(None) | (deliveries.c.renewed < now() - LAPSE)
        take = sa.update(deliveries).where(lapsed | _among(deliveries, ours)).values(renewed=now())
        rows = [(r["conversation"], r["number"], r["place"]) for r in self._database.rows(take.returning(deliveries))]
        return sorted((row for row in rows if row[:2] not in ours), key=lambda row: row[:2])
