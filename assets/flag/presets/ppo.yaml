# Self-play from scratch. The chaser only helps to choose the best checkpoint.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      buffer_size: 8192
      num_epoch: 2
      learning_rate: 3.0e-3
      beta: 0.06 # well above the default: a varied player meets, and learns to beat, more styles
      lambd: 0.85
      optimizer: soap
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.985}
    self_play:
      save_steps: 100000
      swap_steps: 20000
      window: 50
    average_weights: 0.1
    max_steps: 9990000 # the last buffer may run a little over
    checkpoint_interval: 5000000
run:
  copies: 64
  evaluation: {interval: 500000, episodes: 150}
environment_parameters:
  flag_max_position:
    curriculum:
      - {name: near, value: 4, completion_criteria: {behavior: FlagCapture, measure: progress, threshold: 0.04}}
      - {name: anywhere, value: 9.5}
