behaviors:
  Pong:
    trainer_type: dqn
    hyperparameters:
      batch_size: 32
      buffer_size: 100000
      buffer_init_steps: 1000
      steps_per_update: 8
      learning_rate: 1.0e-3
      learning_rate_schedule: linear
      target_update_interval: 250
      # The noisy layers do the exploring.
      exploration_initial_eps: 0
      exploration_final_eps: 0
      n_step: 5
      double: true
      dueling: true
      noisy: true
      prioritized: true
    network_settings:
      normalize: true
      hidden_units: 64
      activation: relu
    reward_signals:
      extrinsic: {gamma: 0.99}
    self_play:
      save_steps: 100000
      swap_steps: 20000
      window: 20
    max_steps: 1500000
    checkpoint_interval: 1500000
    summary_freq: 100000
run:
  copies: 8
  evaluation: {interval: 500000, episodes: 10}
