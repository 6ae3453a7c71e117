"""From a conversation and its structure to minutes."""
