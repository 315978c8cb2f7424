# The plain arena, with a tile that boosts whoever steps on it.
version: 1
button: boost
