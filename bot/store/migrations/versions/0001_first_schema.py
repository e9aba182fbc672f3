"""Conversations, turns, saved values and deliveries."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    def conversation() -> sa.Column[str]:
        owner = sa.ForeignKey("conversations.id", ondelete="CASCADE")
        return sa.Column("conversation", sa.String(64), owner, primary_key=True)

    op.create_table(
        "conversations",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("address", sa.Text, unique=True, index=True),
        sa.Column("token_hash", sa.Text),
        sa.Column("created", sa.DateTime, nullable=False, index=True),
        sa.Column("updated", sa.DateTime, nullable=False, index=True),
        sa.Column("first_task", sa.Text, nullable=False),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("turn_count", sa.Integer, nullable=False),
        sa.Column("tracker", sa.JSON, nullable=False),
    )
    op.create_table(
        "turns",
        conversation(),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("key", sa.Text),
        sa.Column("person", sa.Text, index=True),
        sa.Column("created", sa.DateTime, nullable=False, index=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("intent", sa.Text),
        sa.Column("seconds", sa.Double),
        sa.Column("vote", sa.Boolean),
        sa.Column("error", sa.JSON),
        sa.Column("work", sa.JSON, nullable=False),
        sa.Column("setup", sa.JSON),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("sent", "events", "reply", "answer")),
    )
    op.create_index("ix_turns_key", "turns", ["conversation", "key"], unique=True)
    op.create_table(
        "saved",
        conversation(),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.create_table(
        "deliveries",
        conversation(),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("place", sa.JSON, nullable=False),
    )
