"""The optional language model, shared by the loops."""
