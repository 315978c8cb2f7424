behaviors:
  CartPole:
    trainer_type: a2c
    hyperparameters:
      batch_size: 128
      learning_rate: 0.001
      learning_rate_schedule: constant
      beta: 0.01
      beta_schedule: constant
      shared_critic: false
    network_settings:
      normalize: true
      hidden_units: 4
      num_layers: 1
      activation: swish
      vis_encode_type: simple
      deterministic: false
    reward_signals:
      extrinsic:
        gamma: 0.99
        strength: 1
    max_steps: 1500
    time_horizon: 64
    summary_freq: 500
    checkpoint_interval: 300
    keep_checkpoints: 99
run:
  copies: 4
  evaluation:
    interval: 600
    episodes: 2
