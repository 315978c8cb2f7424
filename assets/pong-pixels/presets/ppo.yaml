behaviors:
  Pong:
    trainer_type: ppo
    hyperparameters:
      batch_size: 128
      buffer_size: 4096
      learning_rate: 6.0e-4
      beta: 1.0e-2
      beta_schedule: constant
      lambd: 0.85
      num_epoch: 2
      shared_critic: true
    network_settings:
      # Normalising takes away the still background and leaves what moves.
      normalize: true
      vis_encode_type: simple
      hidden_units: 64
      activation: relu
    reward_signals:
      extrinsic: {gamma: 0.99, strength: 0.5}
    time_horizon: 128
    summary_freq: 50000
    max_steps: 5000000
# Evaluation uses neither of these.
environment_parameters:
  max_rally: 40
  miss_penalty: 1.5
run:
  evaluation: {interval: 500000, episodes: 20}
