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
      exploration_final_eps: 0.02
      exploration_steps: 100000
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
