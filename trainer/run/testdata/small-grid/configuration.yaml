behaviors:
  Board:
    trainer_type: ppo
    hyperparameters:
      batch_size: 20
      buffer_size: 40
      learning_rate: 0.0003
      beta: 0.005
      epsilon: 0.2
      lambd: 0.95
      num_epoch: 3
      shared_critic: false
      learning_rate_schedule: linear
      beta_schedule: linear
      epsilon_schedule: linear
    network_settings:
      normalize: false
      hidden_units: 4
      num_layers: 1
      activation: swish
      vis_encode_type: simple
      deterministic: false
    reward_signals:
      extrinsic:
        gamma: 0.99
        strength: 1
      rnd:
        gamma: 0.99
        strength: 1
        learning_rate: 0.0001
        network_settings:
          normalize: false
          hidden_units: 4
          num_layers: 1
          activation: swish
          vis_encode_type: simple
          deterministic: false
    max_steps: 100
    time_horizon: 64
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 5
run:
  copies: 2
  evaluation:
    episodes: 2
