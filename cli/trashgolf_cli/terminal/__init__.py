"""Drawing in a terminal, and reading what is typed at its prompt."""
