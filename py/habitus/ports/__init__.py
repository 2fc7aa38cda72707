"""What the loops need from outside. Adapters supply it."""
