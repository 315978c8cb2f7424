behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      buffer_size: 10240
      learning_rate: 1.0e-3
      beta: 5.0e-3
    network_settings:
      normalize: true
    self_play:
      save_steps: 100000
      swap_steps: 20000
      window: 10
    max_steps: 3000000
run:
  evaluation: {interval: 500000, episodes: 200}
