"""Photos: stored once by content, seen only by the conversations that sent them."""

from collections.abc import Iterator

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from bot.errors import NotFound
from bot.records import StoredPhoto
from bot.store.database import Database
from bot.store.schema import photos, uploads
from explainers.errors import TooLarge

MAX_PER_CONVERSATION = 500
_UNKNOWN = "That photo is not part of this conversation; upload it first."


def insert_photo(connection: sa.Connection, photo: StoredPhoto) -> None:
    insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    connection.execute(insert(photos).values(digest=photo.digest, jpeg=photo.jpeg).on_conflict_do_nothing())
    connection.execute(
        insert(uploads).values(conversation=photo.conversation, digest=photo.digest).on_conflict_do_nothing()
    )


def delete_unused_photos(connection: sa.Connection) -> None:
    connection.execute(sa.delete(photos).where(~sa.exists().where(uploads.c.digest == photos.c.digest)))


class Photos:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, photo: StoredPhoto) -> None:
        if len({*self._digests(photo.conversation), photo.digest}) > MAX_PER_CONVERSATION:
            raise TooLarge(f"A conversation can hold {MAX_PER_CONVERSATION} photos; start a new one.")
        try:
            with self._database.transaction() as connection:
                insert_photo(connection, photo)
        except sa.exc.IntegrityError:
            raise NotFound("There is no such conversation.") from None

    def has(self, conversation: str, digest: str | None) -> bool:
        return digest in self._digests(conversation)

    def jpeg(self, digest: str) -> bytes:
        if rows := self._database.rows(sa.select(photos.c.jpeg).where(photos.c.digest == digest)):
            return rows[0]["jpeg"]
        raise NotFound(_UNKNOWN)

    def jpeg_in(self, conversation: str, digest: str | None) -> bytes:
        if not (digest and self.has(conversation, digest)):
            raise NotFound(_UNKNOWN)
        return self.jpeg(digest)

    def of(self, conversation: str) -> Iterator[StoredPhoto]:
        for digest in self._digests(conversation):
            yield StoredPhoto(conversation=conversation, digest=digest, jpeg=self.jpeg(digest))

    def _digests(self, conversation: str) -> list[str]:
        query = sa.select(uploads.c.digest).where(uploads.c.conversation == conversation).order_by(uploads.c.digest)
        return [row["digest"] for row in self._database.rows(query)]
