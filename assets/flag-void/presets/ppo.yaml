# Self-play from scratch. The chaser only helps to choose the best checkpoint.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 2048
      buffer_size: 20480
      learning_rate: 3.0e-3
      beta: 0.015
    network_settings:
      normalize: true
    self_play:
      save_steps: 100000
      swap_steps: 20000
      window: 30
    max_steps: 8000000
run:
  evaluation: {interval: 500000, episodes: 200}
