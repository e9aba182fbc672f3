"""The web channel: the HTTP API, and the chat page that uses it."""
