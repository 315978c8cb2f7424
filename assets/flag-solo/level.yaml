# The plain arena, with no rival.
version: 1
players: 1
