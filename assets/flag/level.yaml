# Two players on an empty floor with a wall around it.
version: 1
