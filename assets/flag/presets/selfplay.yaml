# Self-play from scratch, cut short at the flag study's 1.2M steps.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 4096
      num_epoch: 4
      learning_rate: 1.0e-3
      beta: 0.06
      lambd: 0.85
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.975}
    self_play:
      save_steps: 30000
      swap_steps: 8000
      window: 15
    max_steps: 1200000
    summary_freq: 20000
run:
  evaluation: {interval: 200000, episodes: 300}
