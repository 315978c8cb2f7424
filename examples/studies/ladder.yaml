# The flag study's ladder. The presets v1 and v2 name their opponents, and here those names mean the stages before.
scene: flag
score: {episodes: 300}
chain:
  - {name: v0, preset: v0, scene: flag-solo}
  - {name: v1, preset: v1}
  - {name: v2, preset: v2, set: {init_path: v1}}
  - {name: selfplay, preset: selfplay, score: {opponent: v2}}
