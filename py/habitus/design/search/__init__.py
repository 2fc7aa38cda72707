"""The built-in proposer: a derivative-free optimiser in plain Python. See `optimiser`."""
