"""The miner: a pure function from a history to the patterns in it that chance does not explain."""
