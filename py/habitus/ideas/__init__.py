"""The ideas loop: finds repeated routines in the action log."""
