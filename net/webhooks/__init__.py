"""Webhooks: telling the studio's backend what has happened, at least once."""
