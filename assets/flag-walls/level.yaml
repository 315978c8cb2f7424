# Four rooms. A wall's round end adds 0.15 to its length, so each door is 3 wide.
version: 1
behavior: FlagCaptureWalls
walls:
  - {from: [0, -10], to: [0, -5.15]}
  - {from: [0, -1.85], to: [0, 1.85]}
  - {from: [0, 5.15], to: [0, 10]}
  - {from: [-10, 0], to: [-9.15, 0]}
  - {from: [-5.85, 0], to: [5.85, 0]}
  - {from: [9.15, 0], to: [10, 0]}
