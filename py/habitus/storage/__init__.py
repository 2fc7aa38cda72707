"""Typed documents and their format versions, on any store."""
