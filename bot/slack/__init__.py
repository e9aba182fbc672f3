"""The Slack channel, on Bolt."""
