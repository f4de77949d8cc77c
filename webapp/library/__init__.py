"""Models that users add: where they come from, where they are kept, and how they leave."""
