# The shipped model: the default preset's self-play, three times as long. The chaser only helps to choose the best checkpoint.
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
      save_steps: 250000
      swap_steps: 20000
      window: 50
    max_steps: 30000000
run:
  evaluation: {interval: 2000000, episodes: 500}
environment_parameters:
  # Strong players stall each other for minutes. Cutting that short leaves more steps for
  # openings, and changes no value, since a time-out is valued as if play went on.
  max_ticks: 600
