"""FastMCP and the official Python SDK, which run for real."""
