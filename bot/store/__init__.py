"""The SQL log: SQLite by default, or PostgreSQL."""
