# The shipped model: self-play among the rooms, from the weights of flag/best.
behaviors:
  FlagCaptureWalls:
    trainer_type: ppo
    init_path: flag/best
    hyperparameters:
      batch_size: 2048
      buffer_size: 16384
      learning_rate: 1.5e-3
      beta: 0.03
      lambd: 0.9
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.99}
    self_play:
      save_steps: 250000
      swap_steps: 20000
      window: 50
    max_steps: 20000000
run:
  evaluation: {interval: 2000000, episodes: 500}
environment_parameters:
  max_ticks: 1000 # as in flag/best, with time to search
