# The plain rules, with no shaped rewards.
behaviors:
  Pong:
    trainer_type: dqn
    hyperparameters:
      batch_size: 128
      buffer_size: 250000
      buffer_init_steps: 10000
      steps_per_update: 32
      learning_rate: 5.0e-4
      learning_rate_schedule: linear
      target_update_interval: 100
      # Noise alone lets a player that only defends rally for ever, and learn nothing more.
      exploration_initial_eps: 0.08
      exploration_final_eps: 0
      exploration_steps: 8800000
      n_step: 3
      double: true
      dueling: true
      noisy: true
      prioritized: true
      priority_alpha: 0.8
    network_settings:
      # Normalising takes away the still background and leaves what moves.
      normalize: true
      vis_encode_type: simple
      hidden_units: 128
      num_layers: 2
      activation: relu
    reward_signals:
      extrinsic: {gamma: 0.99}
    max_steps: 10000000
    summary_freq: 50000
run:
  copies: 16
  evaluation: {interval: 1000000, episodes: 4}
