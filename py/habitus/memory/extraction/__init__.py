"""Finds lasting preferences in a chat, by rules."""
