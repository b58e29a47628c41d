"""Runs Agentica tools in the real package."""
