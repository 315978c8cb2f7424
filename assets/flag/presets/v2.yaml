# The ladder's third rung: against a frozen v1, with the mass curriculum too.
# It starts from v1's weights: from scratch it is slow to win a first point, and on some seeds never does.
behaviors:
  FlagCapture:
    trainer_type: ppo
    init_path: v1
    hyperparameters:
      batch_size: 512
      buffer_size: 4096
      num_epoch: 4
      learning_rate: 1.5e-3
      beta: 0.02
      lambd: 0.85
    network_settings:
      normalize: true
    reward_signals:
      extrinsic: {gamma: 0.98}
    max_steps: 2000000
    summary_freq: 20000
run:
  copies: 64
  opponent: v1
  evaluation: {opponent: v1, interval: 100000, episodes: 300}
# The study's lessons end on reward. Against v1 the first can settle into a stalemate
# at the centre that never passes its threshold, so these end on progress.
environment_parameters:
  flag_max_position:
    curriculum:
      - {name: centre, value: 0, completion_criteria: &next {behavior: FlagCapture, measure: progress, threshold: 0.04}}
      - {name: near, value: 2.5, completion_criteria: {<<: *next, threshold: 0.08}}
      - {name: halfway, value: 5, completion_criteria: {<<: *next, threshold: 0.12}}
      - {name: far, value: 7.5, completion_criteria: {<<: *next, threshold: 0.16}}
      - {name: anywhere, value: 9.5}
  agent_mass:
    curriculum:
      - {name: heaviest, value: 20, completion_criteria: *next}
      - {name: heavier, value: 17.5, completion_criteria: {<<: *next, threshold: 0.08}}
      - {name: heavy, value: 15, completion_criteria: {<<: *next, threshold: 0.12}}
      - {name: sturdy, value: 12.5, completion_criteria: {<<: *next, threshold: 0.16}}
      - {name: even, value: 10}
