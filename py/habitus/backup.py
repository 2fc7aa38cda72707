"""The `backup`."""
