# Two players of flag who learn from a shared pool of their past selves: 5M steps in all.
scene: flag
set:
  max_steps: 2500000
score: {episodes: 100}
league:
  members: 2
  rounds: 25
  window: 12
  games: 8
