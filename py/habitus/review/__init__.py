"""What the loops share to put a change before the user."""
