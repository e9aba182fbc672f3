"""Someone in the stand-in's workspace, doing what people do in Slack."""

import html
import secrets

from tests.bot.slack_stand_in import BOT_USER, nodes
from tests.serving import eventually


def button(message, label):
    buttons = (node for node in nodes(message["blocks"]) if node.get("type") == "button")
    return next((node for node in buttons if node["text"]["text"] == label), None)


class Person:
    def __init__(self, slack):
        self.slack, self.id = slack, "U" + secrets.token_hex(4).upper()
        self.dm, self.channel = f"D{self.id}", f"C{self.id}"

    def event(self, text, **fields):
        event = {"type": "message", "channel_type": "im", "channel": self.dm, "user": self.id, "text": text}
        event |= {"ts": self.slack.timestamp()} | fields
        return {"type": "event_callback", "team_id": "T1", "event_id": f"Ev{event['ts']}", "event": event}

    def write(self, typed):
        self.slack.send("events_api", self.event(html.escape(typed, quote=False)))

    def mention(self, text, **thread):
        event = self.event(
            f"<@{BOT_USER}> {text}", type="app_mention", channel=self.channel, channel_type=None, **thread
        )
        self.slack.send("events_api", event)
        return event["event"]["ts"]

    def command(self, text):
        where = {"team_id": "T1", "user_id": self.id, "channel_id": self.channel, "trigger_id": self.slack.trigger()}
        return self.slack.send("slash_commands", {"command": "/askwhy", "text": text, **where})

    def shortcut(self, text):
        message = {"text": text, "ts": self.slack.timestamp()}
        self._interact("message_action", callback_id="explain_message", channel={"id": self.channel}, message=message)

    def click(self, message, label):
        action = button(message, label) | {"block_id": "b", "action_ts": self.slack.timestamp()}
        self._interact("block_actions", channel={"id": message["channel"]}, message=message, actions=[action])

    def form(self, opening):
        count = len(self.slack.views)
        opening()
        return eventually(lambda: self.slack.views[count:])[0]

    def submit(self, view, typed):
        """`typed` maps a box's label to what is put in it."""
        values = {
            box["block_id"]: {"text": {"value": typed.get(box["label"]["text"], box["element"].get("initial_value"))}}
            for box in view["blocks"]
            if box["type"] == "input"
        }
        return self._interact("view_submission", view=view | {"state": {"values": values}})

    def sees(self, channel=None):
        return [message for message in self.slack.messages if message["channel"] == (channel or self.dm)]

    def answers(self, count, channel=None):
        def arrived():
            messages = self.sees(channel)
            return len(messages) >= count and not any(button(message, "Stop") for message in messages)

        eventually(arrived)
        assert len(self.sees(channel)) == count
        return self.sees(channel)

    def _interact(self, kind, **payload):
        who = {"type": kind, "team": {"id": "T1"}, "user": {"id": self.id}, "trigger_id": self.slack.trigger()}
        return self.slack.send("interactive", who | payload)
