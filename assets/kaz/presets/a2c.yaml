# The algorithm study's experiment: one network for each agent. max_steps counts each one's own.
default_settings:
  trainer_type: a2c
  hyperparameters:
    batch_size: 256
    learning_rate: 3.0e-3
    learning_rate_schedule: linear
    beta: 3.0e-3
    shared_critic: true
  network_settings: {hidden_units: 64}
  reward_signals:
    extrinsic: {gamma: 0.98}
  time_horizon: 16
  max_steps: 1500000
  summary_freq: 50000
environment_parameters:
  networks: agent
run:
  copies: 16
  evaluation: {interval: 1200000, episodes: 40}
