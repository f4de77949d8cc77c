"""A GPT in NumPy. Start with gpt.py; nothing here knows about the web."""
