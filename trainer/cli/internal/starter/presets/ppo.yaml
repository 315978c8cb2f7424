# The settings of "train starter", in ML-Agents' format. "train check" prints them with every default.
behaviors:
  Player:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 4096
      learning_rate: 3.0e-3
    network_settings:
      hidden_units: 64
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.95
    max_steps: 300000
    summary_freq: 10000
run:
  evaluation: {interval: 50000, episodes: 100}
