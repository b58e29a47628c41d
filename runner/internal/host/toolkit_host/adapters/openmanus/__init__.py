"""Runs OpenManus tools against a stand-in for the application."""
