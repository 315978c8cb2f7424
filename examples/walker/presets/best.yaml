# The shipped model. It falls less often than one from auto, the default.
behaviors:
  Legs:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      buffer_size: 8192
      learning_rate: 2.0e-3
      beta: 1.0e-3
      lambd: 0.9
      normalize_rewards: true
      full_axes: true
      max_kl: 0.02
    network_settings: {normalize: true, hidden_units: 64, deterministic: true}
    max_steps: 3000000
    time_horizon: 128
    summary_freq: 30000
run:
  copies: 64
