# The default. The plain rules, with no shaped rewards.
behaviors:
  Pong:
    trainer_type: pqn
    hyperparameters:
      batch_size: 256
      buffer_size: 2048
      num_epoch: 1
      learning_rate: 1.2e-3
      optimizer: soap
      # With no random actions, a player that only defends rallies for ever, and learns nothing more.
      exploration_initial_eps: 0.1
      exploration_final_eps: 0.001
      exploration_steps: 6500000
    network_settings:
      # Normalising takes away the still background and leaves what moves.
      normalize: true
      hidden_units: 128
      num_layers: 1
      activation: relu
      layer_norm: true
    reward_signals:
      extrinsic: {gamma: 0.98}
    max_steps: 8000000
    summary_freq: 50000
    checkpoint_interval: 1000000
run:
  copies: 64
  evaluation: {interval: 2000000, episodes: 4}
