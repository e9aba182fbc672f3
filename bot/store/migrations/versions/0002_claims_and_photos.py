"""Claims on turns and deliveries, so that several servers can share a database; and photos."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    def conversation() -> sa.Column[str]:
        owner = sa.ForeignKey("conversations.id", ondelete="CASCADE")
        return sa.Column("conversation", sa.String(64), owner, primary_key=True)

    op.add_column("deliveries", sa.Column("renewed", sa.DateTime))
    op.create_table(
        "claims",
        conversation(),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("renewed", sa.DateTime, nullable=False),
        sa.Column("cancelled", sa.Boolean, nullable=False),
        sa.Column("reader_left", sa.DateTime),
    )
    op.create_table(
        "photos",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("jpeg", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "uploads",
        conversation(),
        sa.Column("digest", sa.String(64), sa.ForeignKey("photos.digest"), primary_key=True, index=True),
    )
