behaviors:
  Pong:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 4096
      learning_rate: 2.0e-3
      beta: 1.0e-2
    network_settings:
      normalize: true
      hidden_units: 64
    reward_signals:
      extrinsic: {gamma: 0.98}
    self_play:
      save_steps: 200000
      swap_steps: 20000
      window: 20
    time_horizon: 128
    summary_freq: 200000
    max_steps: 8000000
run:
  evaluation: {interval: 2000000, episodes: 20}
