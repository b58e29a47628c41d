"""LangChain, which runs for real."""
