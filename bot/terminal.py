"""`askwhy chat`: the terminal channel."""

import asyncio
import getpass
import os
import re
import sys
from contextlib import closing, suppress
from pathlib import Path

from actions.replies import Button
from bot.engine.engine import Engine
from bot.errors import NotFound
from bot.records import Conversation, Message, TurnRecord
from bot.render import terminal, text
from bot.settings import Settings
from bot.store.database import Database
from bot.store.log import Log
from explainers.errors import BadInput
from explainers.vision.photos import read_file

_STARTS_WITH_PHOTO = re.compile(r"""(?i)(['"]?)(.+?\.(?:jpe?g|png|webp|hei[cf]|avif|gif|bmp|tiff?))\1(\s.*|)$""")


class TerminalChat:
    def __init__(self, engine: Engine, conversation: Conversation) -> None:
        self._engine, self._conversation = engine, conversation
        self._paint = terminal.paint()
        self._buttons: list[Button] = []
        self._blocks_shown = 0
        self.number = 0

    async def send(self, typed: str) -> None:
        offered = {str(at): button for at, button in enumerate(self._buttons, 1)}
        if button := offered.get(typed.strip()):
            message = Message(text=button.label, intent=button.intent, entities=button.entities)
        elif path := _photo_path(typed):
            photo = await self._engine.add_photo(self._conversation, read_file(path[0]))
            message = Message(text=path[1], intent="new_input", entities={"photo": photo})
        else:
            message = Message(text=typed)
        self.number, _ = await self._engine.submit(self._conversation, message, person=getpass.getuser())
        self._blocks_shown = 0

    async def show_answer(self) -> None:
        with terminal.StatusLine() as status:
            async for state in self._engine.follow(self._conversation.id, self.number):
                if isinstance(state, TurnRecord):
                    status.clear()
                    self._show(state)
                elif state.draft:
                    status.rewrite(state.draft)
                elif state.progress:
                    status.show(state.progress.doing, state.progress.share)

    async def cancel(self) -> None:
        await self._engine.cancel(self._conversation.id, self.number)

    def _show(self, turn: TurnRecord) -> None:
        if new := turn.reply.blocks[self._blocks_shown :]:
            label = "     " if self._blocks_shown else "bot  "
            print(label + text.render(new, self._paint).replace("\n", "\n     "), flush=True)
            self._blocks_shown += len(new)
        if turn.finished:
            self._buttons = turn.reply.buttons
            options = "   ".join(f"{at}) {button.label}" for at, button in enumerate(self._buttons, 1))
            print(f"     {self._paint('note', options)}\n" if options else "", flush=True)


def _photo_path(typed: str) -> tuple[Path, str] | None:
    """A message that starts with the path of a photo, as typed or as a terminal pastes it, and the rest."""
    match = _STARTS_WITH_PHOTO.match(typed.strip()[:5_000])
    if match and os.path.isfile(path := os.path.expanduser(match[2].replace("\\ ", " "))):  # noqa: PTH111, PTH113
        return Path(path), match[3].strip()
    return None


def chat(settings: Settings, resume: bool) -> None:
    async def start() -> Engine:
        return Engine(settings, log).start()

    async def wait_until_ready() -> None:
        with terminal.StatusLine() as status:
            async for progress in engine.starting():
                status.show(progress.doing, progress.share)

    # The loop rests while a person types, which leaves line editing and Ctrl-C to Python's own input().
    with closing(Database.open(settings)) as database, asyncio.Runner() as runner:
        log = Log(database)
        earlier = log.latest_conversation("terminal", getpass.getuser()) if resume else None
        if resume and earlier is None:
            raise NotFound("There is no earlier chat to resume.")
        engine = runner.run(start())
        try:
            runner.run(wait_until_ready())
            session = TerminalChat(engine, earlier or runner.run(engine.open("terminal")))
            if earlier:
                session.number = earlier.turn_count
                runner.run(session.show_answer())
            _converse(session, runner)
        finally:
            runner.run(engine.stop())


def _converse(session: TerminalChat, runner: asyncio.Runner) -> None:
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):
            import readline

            readline.parse_and_bind("set enable-bracketed-paste on")  # so that a paste of several lines is one message
        print("Paste a text or a photo's path, or say “help”.")
        print("A number picks a suggestion, Ctrl-C stops an answer, and Ctrl-D leaves.\n")
    while True:
        try:
            typed = input("you  " if interactive else "")
        except EOFError:
            return
        if not typed.strip():
            continue
        if not interactive:
            print(text.inert("", f"you  {typed}"))
        try:
            runner.run(session.send(typed))
            runner.run(session.show_answer())
        except BadInput as error:
            print(f"bot  {error}\n")
        except KeyboardInterrupt:
            runner.run(session.cancel())
            runner.run(session.show_answer())
