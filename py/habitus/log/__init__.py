"""The action log: what the user did, never what they worked on."""
