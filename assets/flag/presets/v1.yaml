# The ladder's second rung: from scratch against a frozen v0, with the distance curriculum.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 2048
      num_epoch: 4
      learning_rate: 1.0e-3
      beta: 0.03
      lambd: 0.85
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.975}
    max_steps: 1200000
    summary_freq: 20000
run:
  copies: 64
  opponent: v0
  evaluation: {opponent: v0, interval: 100000, episodes: 300}
environment_parameters:
  flag_max_position:
    curriculum:
      - {name: centre, value: 0, completion_criteria: &next {behavior: FlagCapture, measure: reward, threshold: 0.2, min_lesson_length: 100}}
      - {name: near, value: 2.5, completion_criteria: {<<: *next, threshold: 0.4}}
      - {name: halfway, value: 5, completion_criteria: {<<: *next, threshold: 0.6}}
      - {name: far, value: 7.5, completion_criteria: {<<: *next, threshold: 0.8}}
      - {name: anywhere, value: 9.5}
