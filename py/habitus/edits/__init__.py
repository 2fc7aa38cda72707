"""The edits loop: learns from the user's corrections to generated work."""
