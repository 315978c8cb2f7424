# How fast can PPO balance the pole? 24 settings on five seeds each, cut short so that they differ.
scene: cartpole
seeds: 5
set:
  max_steps: 60000
grid:
  hyperparameters.learning_rate: [3.0e-4, 1.0e-3, 3.0e-3, 1.0e-2]
  hyperparameters.num_epoch: [2, 4, 8]
  network_settings.hidden_units: [64, 128]
