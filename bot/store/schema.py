"""The tables. Their columns are the fields of `bot.records`."""

from datetime import UTC, datetime

import sqlalchemy as sa


class Moment(sa.TypeDecorator[datetime]):
    """Kept as UTC without a zone, which is all that SQLite can hold."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# People's text is always inside JSON: PostgreSQL's text and jsonb cannot hold U+0000.
Json = sa.JSON(none_as_null=True)
metadata = sa.MetaData()


def _belongs_to_conversation() -> sa.Column[str]:
    return sa.Column("conversation", sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True)


conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("address", sa.Text, unique=True, index=True),
    sa.Column("token_hash", sa.Text),
    sa.Column("created", Moment, nullable=False, index=True),
    sa.Column("updated", Moment, nullable=False, index=True),
    sa.Column("first_task", sa.Text, nullable=False),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("turn_count", sa.Integer, nullable=False),
    sa.Column("tracker", Json, nullable=False),
)

turns = sa.Table(
    "turns",
    metadata,
    _belongs_to_conversation(),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("key", sa.Text),
    sa.Column("person", sa.Text, index=True),
    sa.Column("created", Moment, nullable=False, index=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("intent", sa.Text),
    sa.Column("seconds", sa.Double),
    sa.Column("vote", sa.Boolean),
    sa.Column("error", Json),
    sa.Column("work", Json, nullable=False),
    sa.Column("setup", Json),
    sa.Column("sent", Json, nullable=False),
    sa.Column("events", Json, nullable=False),
    sa.Column("reply", Json, nullable=False),
    sa.Column("answer", Json, nullable=False),
    sa.Index("ix_turns_key", "conversation", "key", unique=True),
)

saved = sa.Table(
    "saved",
    metadata,
    _belongs_to_conversation(),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("value", Json, nullable=False),
)

# Replies that a channel has still to push, and where to. A row outlives a crash and goes once its reply is out.
deliveries = sa.Table(
    "deliveries",
    metadata,
    _belongs_to_conversation(),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("place", Json, nullable=False),
    sa.Column("renewed", Moment),  # by the server that is pushing it
)

# A row for each unfinished turn, which the server that runs it keeps renewing.
claims = sa.Table(
    "claims",
    metadata,
    _belongs_to_conversation(),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("renewed", Moment, nullable=False),
    sa.Column("cancelled", sa.Boolean, nullable=False),
    sa.Column("reader_left", Moment),
)

photos = sa.Table(
    "photos",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("jpeg", sa.LargeBinary, nullable=False),
)

# Which conversations may see a photo.
uploads = sa.Table(
    "uploads",
    metadata,
    _belongs_to_conversation(),
    sa.Column("digest", sa.ForeignKey("photos.digest"), primary_key=True, index=True),
)


def turn_is(table: sa.Table, conversation: str, number: int) -> sa.ColumnElement[bool]:
    return (table.c.conversation == conversation) & (table.c.number == number)
