# Four rooms. A wall's round end adds 0.15 to its length, so each door is 3 wide.
version: 1
behavior: FlagCaptureWalls
walls:
  - {from: [-3.35, 0], to: [3.35, 0]}
  - {from: [0, -3.35], to: [0, 3.35]}
  - {from: [-10, 0], to: [-6.65, 0]}
  - {from: [6.65, 0], to: [10, 0]}
  - {from: [0, -10], to: [0, -6.65]}
  - {from: [0, 6.65], to: [0, 10]}
