version: 1
border: void
button: freeze
starts: [[-8, 0], [8, 0]]
walls:
  - {from: [0, -4], to: [0, 4], thickness: 0.5}
