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
      n_step: 3
      double: true
      dueling: true
      noisy: true
      prioritized: true
      # Misses are rare late in a run, and are all that is left to learn from.
      priority_alpha: 0.9
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 3
      activation: relu
    reward_signals:
      extrinsic: {gamma: 0.99}
    max_steps: 3000000
    checkpoint_interval: 3000000
    summary_freq: 100000
run:
  copies: 8
  evaluation: {interval: 500000, episodes: 10}
