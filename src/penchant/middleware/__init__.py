"""Penchant inside a LangChain `create_agent` app."""
