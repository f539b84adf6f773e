"""The first stage: set aside the rows that should not count."""
