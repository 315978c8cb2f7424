behaviors:
  Pong:
    trainer_type: ppo
    hyperparameters:
      batch_size: 128
      buffer_size: 2048
      learning_rate: 7.0e-4
      beta: 5.0e-3
      lambd: 0.9
      num_epoch: 2
      shared_critic: true
    network_settings:
      # Normalising takes away the still background and leaves what moves.
      normalize: true
      vis_encode_type: simple
      hidden_units: 64
      num_layers: 1
    reward_signals:
      extrinsic: {gamma: 0.98}
    time_horizon: 128
    summary_freq: 50000
    max_steps: 2000000
run:
  evaluation: {interval: 250000, episodes: 10}
