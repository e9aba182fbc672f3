"""The life of one turn: wait for those ahead of it, have Rasa and the actions answer, and store the outcome."""

import asyncio
import logging
import time
from asyncio import to_thread
from importlib.metadata import version

from actions.replies import Reply, Text
from bot import monitoring
from bot.engine.board import INTERRUPTED, Board
from bot.engine.dialogue import Dialogue
from bot.engine.running import RunningTurn, failed
from bot.errors import NotFound, Unavailable
from bot.records import RasaEvent, Setup, TurnRecord
from explainers.errors import AskwhyError
from explainers.models.machine import machine

logger = logging.getLogger(__name__)

_SECONDS_BEFORE_STORING_AGAIN = (0.2, 1, 2, 4)  # long enough for the database to restart
_VERSION = version("askwhy")


class Answering:
    def __init__(self, board: Board, dialogue: Dialogue) -> None:
        self._board, self._dialogue, self.log = board, dialogue, board.log

    async def run(self, turn: RunningTurn) -> None:
        received, tracker = time.perf_counter(), None
        try:
            conversation = turn.record.conversation
            for number in await to_thread(self.log.claims.before, conversation, turn.record.number):
                await turn.unless_cancelled(self._board.finished(conversation, number, reading=False))
            if not self._dialogue.rasa.ready.is_set():
                await turn.unless_cancelled(self._dialogue.rasa.ready.wait())
            turn.work.waited_seconds = time.perf_counter() - received
            tracker = await self._answer(turn)
        except asyncio.CancelledError:
            await turn.fail(Unavailable(INTERRUPTED))
        except Exception as error:
            await turn.fail(error)
        await self._finish(turn, tracker, time.perf_counter() - received - turn.work.waited_seconds)

    async def _answer(self, turn: RunningTurn) -> list[RasaEvent]:
        conversation = await to_thread(self.log.conversation, turn.record.conversation)
        task, history = turn.conditions.models.current(conversation.task), conversation.tracker
        turn.task = task.name
        turn.update(status="running", task=task.name)
        if task.name != conversation.task:
            history = []
            note = f"The {conversation.task} task is no longer on offer, so we start afresh with {task.name}."
            await turn.say(Reply(blocks=[Text(text=note, tone="note")]))
        if turn.record.sent.input is not None:
            turn.input = task.read(turn.record.sent.input)
        outcome = await self._dialogue.answer(turn, history)
        turn.update(intent=outcome.intent, events=outcome.events, task=turn.task)
        if not turn.record.reply.blocks:
            await turn.fail(AskwhyError("I could not work out how to answer that; please try other words."))
        return outcome.history

    async def _finish(self, turn: RunningTurn, tracker: list[RasaEvent] | None, seconds: float) -> None:
        status = "failed" if turn.record.error else "cancelled" if turn.cancelled else "done"
        turn.cancel()  # whatever is still working for it has nobody to answer
        outcome = {"status": status, "seconds": round(seconds, 4), "work": turn.work, "setup": self._setup(turn)}
        record = turn.record.model_copy(update=outcome)
        try:
            record = await self._stored(record, turn, tracker)
        except Exception:
            logger.exception("Turn %s of %s could not be stored.", record.number, record.conversation)
            unsaid = record.model_copy(update={"reply": Reply(), "answer": {}, "status": "failed"})
            record = failed(unsaid, "This answer could not be stored; please send that again.")
        finally:
            turn.update(**dict(record) | {"vote": turn.record.vote})
            self._board.remove(turn)
            monitoring.note_turn(record)

    async def _stored(self, record: TurnRecord, turn: RunningTurn, tracker: list[RasaEvent] | None) -> TurnRecord:
        """The turn as the log has it: another server may have given this one up for dead."""
        pauses = list(_SECONDS_BEFORE_STORING_AGAIN)
        while True:
            try:
                if await to_thread(self.log.finish_turn, record, list(turn.kept.values()), tracker):
                    return record
                return await to_thread(self.log.turn, record.conversation, record.number)
            except NotFound:
                return record
            except Unavailable:
                if not pauses:
                    raise
                await asyncio.sleep(pauses.pop(0))

    def _setup(self, turn: RunningTurn) -> Setup:
        models, defaults = turn.conditions.models, turn.change_defaults
        return Setup(
            askwhy=_VERSION,
            dialogue=self._dialogue.rasa.fingerprint,
            hardware=machine(),
            task_setting=models.task_setting,
            model_setting=models.model_setting,
            edit_method=defaults.method,
            edit_seconds=defaults.seconds,
            seed=defaults.seed,
        ).model_copy(update=turn.model_used)
