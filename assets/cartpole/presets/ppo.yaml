behaviors:
  CartPole:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 2048
      num_epoch: 6
      learning_rate: 3.0e-3
      beta: 1.0e-3
    network_settings:
      hidden_units: 64
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.99
    time_horizon: 32
    max_steps: 125000
    summary_freq: 5000
run:
  evaluation: {interval: 25000, episodes: 100}
