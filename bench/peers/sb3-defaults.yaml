# Stable-Baselines3's defaults for PPO: separate 2x64 tanh networks, and 10 epochs of batches of 64 over 2,048 steps.
default_settings:
  trainer_type: ppo
  hyperparameters:
    batch_size: 64
    buffer_size: 2048
    num_epoch: 10
    learning_rate: 3.0e-4
    learning_rate_schedule: constant
    beta: 0
    epsilon_schedule: constant
  network_settings:
    hidden_units: 64
    num_layers: 2
    activation: tanh
  time_horizon: 2048
run:
  copies: 64
  evaluation: {interval: 1000000000, episodes: 10}
