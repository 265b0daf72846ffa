"""What is drawn in a terminal, and what is typed at its prompt."""
