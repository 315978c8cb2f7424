behaviors:
  Pong:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 4096
      learning_rate: 2.0e-3
      beta: 5.0e-3
    network_settings:
      normalize: true
      hidden_units: 64
    reward_signals:
      extrinsic: {gamma: 0.98}
    time_horizon: 128
    summary_freq: 100000
    max_steps: 3000000
run:
  evaluation: {interval: 250000, episodes: 20}
