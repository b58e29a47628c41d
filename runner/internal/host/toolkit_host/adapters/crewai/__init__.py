"""Runs CrewAI tools in the real package."""
