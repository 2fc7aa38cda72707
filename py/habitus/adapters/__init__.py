"""The only code that touches a browser, a database or a model's API."""
