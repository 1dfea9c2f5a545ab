"""The HTTP API as a Flask application: its `endpoints`, and what they share."""
