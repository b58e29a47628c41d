"""Runs SuperAGI tools against a stand-in for the host."""
