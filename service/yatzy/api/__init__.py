"""The HTTP service: one module for each resource, and the server that runs them."""
