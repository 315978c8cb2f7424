# No outer wall: whoever leaves the floor loses the point.
version: 1
border: void
