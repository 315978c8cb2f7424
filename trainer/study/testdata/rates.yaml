scene: cartpole
set: {max_steps: 8000}
fresh_seeds: 0
grid:
  hyperparameters.learning_rate: [0.000001, 0.003]
