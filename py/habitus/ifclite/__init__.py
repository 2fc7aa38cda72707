"""IFClite's vocabulary, terms and file formats: the defaults."""
