behaviors:
  Pong:
    trainer_type: dqn
    hyperparameters:
      batch_size: 32
      buffer_size: 100000
      buffer_init_steps: 5000
      steps_per_update: 8
      learning_rate: 4.0e-4
      learning_rate_schedule: linear
      target_update_interval: 250
      exploration_initial_eps: 1
      exploration_final_eps: 0
      exploration_steps: 20000
      n_step: 5
      double: true
      dueling: true
      noisy: true
      prioritized: true
    network_settings:
      # Normalising takes away the still background and leaves what moves.
      normalize: true
      vis_encode_type: simple
      hidden_units: 64
      num_layers: 1
      activation: relu
    reward_signals:
      extrinsic: {gamma: 0.99}
    max_steps: 8000000
    summary_freq: 25000
run:
  copies: 8
  evaluation: {interval: 250000, episodes: 2}
