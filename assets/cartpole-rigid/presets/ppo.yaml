behaviors:
  CartPoleRigid:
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
    max_steps: 400000
    summary_freq: 10000
run:
  evaluation: {interval: 50000, episodes: 100}
