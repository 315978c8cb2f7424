# How fast can PPO balance the pole? Nine settings on three seeds each, cut short so that they differ.
scene: cartpole
seeds: 3
set:
  max_steps: 50000
grid:
  hyperparameters.learning_rate: [3.0e-4, 1.0e-3, 3.0e-3]
  hyperparameters.num_epoch: [2, 4, 8]
