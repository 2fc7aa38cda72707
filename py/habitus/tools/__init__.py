"""The tools loop: builds tools from plans, and repairs them when the SDK moves."""
