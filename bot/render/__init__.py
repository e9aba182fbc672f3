"""Replies as text. The widget and Slack have renderers of their own, and Slack shares `pieces`."""
