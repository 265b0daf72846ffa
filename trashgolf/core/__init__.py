"""The basic types of all three games: cards, actions, seats and events."""
