behaviors:
  Pong:
    trainer_type: reinforce
    hyperparameters:
      episodes_per_update: 1
      buffer_size: 100000
      learning_rate: 1.0e-2
      learning_rate_schedule: linear
      beta: 3.0e-3
    network_settings:
      normalize: true
      hidden_units: 64
    reward_signals:
      extrinsic: {gamma: 0.97}
    self_play:
      save_steps: 100000
      swap_steps: 20000
      window: 20
    max_steps: 1500000
    checkpoint_interval: 1500000
    summary_freq: 100000
run:
  copies: 2
  evaluation: {interval: 500000, episodes: 10}
