# Self-play from scratch. The chaser only helps to choose the best checkpoint.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      buffer_size: 8192
      learning_rate: 1.5e-3
      beta: 0.06 # well above the default: a varied player meets, and learns to beat, more styles
      lambd: 0.85
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.985}
    self_play:
      save_steps: 100000
      swap_steps: 20000
      window: 50
    max_steps: 9990000 # the last buffer may run a little over
    checkpoint_interval: 5000000
run:
  evaluation: {interval: 500000, episodes: 150}
