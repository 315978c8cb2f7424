behaviors:
  Pong:
    trainer_type: a2c
    hyperparameters:
      batch_size: 128
      learning_rate: 1.0e-3
      learning_rate_schedule: linear
      beta: 3.0e-3
    network_settings:
      normalize: true
      hidden_units: 64
    reward_signals:
      extrinsic: {gamma: 0.98}
    time_horizon: 16
    max_steps: 1500000
    checkpoint_interval: 1500000
    summary_freq: 100000
run:
  copies: 8
  evaluation: {interval: 500000, episodes: 10}
