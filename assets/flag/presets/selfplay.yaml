# Self-play from scratch, cut short at the flag study's 1.2M steps.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 4096
      num_epoch: 4
      learning_rate: 1.0e-3
      beta: 0.08
      lambd: 0.7
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.98}
    self_play:
      save_steps: 30000
      swap_steps: 8000
      window: 15
      play_against_latest_model_ratio: 0.8
    max_steps: 1200000
    summary_freq: 20000
run:
  copies: 128
  evaluation: {interval: 1200000, episodes: 300}
