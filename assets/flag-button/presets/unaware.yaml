# The default preset with a tile that does nothing: a rival that has no reason to press it.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      buffer_size: 8192
      learning_rate: 1.5e-3
      beta: 0.06 # well above the default: a varied player meets, and learns to beat, more styles
      lambd: 0.9
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.99}
    self_play:
      save_steps: 150000
      swap_steps: 20000
      window: 50
    max_steps: 15000000
run:
  evaluation: {interval: 1000000, episodes: 300}
environment_parameters:
  button_effect: nothing
