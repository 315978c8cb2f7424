# The first rung of the flag study's ladder: alone, with the distance curriculum, for its 1M steps.
behaviors:
  FlagCapture:
    trainer_type: ppo
    hyperparameters:
      batch_size: 256
      buffer_size: 2048
      learning_rate: 1.0e-3
      beta: 0.02
      num_epoch: 4
    network_settings:
      normalize: true
    max_steps: 1000000
    summary_freq: 5000
run:
  evaluation: {interval: 25000, episodes: 200}
environment_parameters:
  flag_max_position:
    curriculum:
      - {name: centre, value: 0, completion_criteria: &next {behavior: FlagCapture, measure: reward, threshold: 0.2, min_lesson_length: 100}}
      - {name: near, value: 2.5, completion_criteria: {<<: *next, threshold: 0.4}}
      - {name: halfway, value: 5, completion_criteria: {<<: *next, threshold: 0.6}}
      - {name: far, value: 7.5, completion_criteria: {<<: *next, threshold: 0.8}}
      - {name: anywhere, value: 9.5}
