"""The Python side of toolkit's runner. It uses only the standard library.

Start-up time is a feature, so anything slow to import is imported where it is needed.
"""
