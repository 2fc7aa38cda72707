"""A design store that a team shares, in MongoDB or Atlas. It needs the `mongodb` extra."""
