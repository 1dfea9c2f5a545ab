"""The processes that serve the API: gunicorn's master, its workers and their connections."""
