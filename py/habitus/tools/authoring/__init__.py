"""Writes tools: from a routine with no model, or from words with one."""
