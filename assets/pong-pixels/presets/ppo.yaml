behaviors:
  Pong:
    trainer_type: ppo
    hyperparameters:
      batch_size: 128
      buffer_size: 2048
      learning_rate: 5.0e-4
      beta: 1.0e-2
      beta_schedule: constant
      lambd: 0.85
      num_epoch: 2
      shared_critic: true
    network_settings:
      # Normalising takes away the still background and leaves what moves.
      normalize: true
      vis_encode_type: simple
      hidden_units: 64
      activation: relu
    reward_signals:
      extrinsic: {gamma: 0.99, strength: 0.5}
    time_horizon: 128
    summary_freq: 25000
    checkpoint_interval: 400000
    max_steps: 6000000
# Evaluation uses none of these.
environment_parameters:
  max_rally: 40
  miss_penalty: 2
  gap_penalty:
    curriculum:
      - name: follow the ball
        value: 1
        completion_criteria: {behavior: Pong, measure: progress, threshold: 0.04, require_reset: true}
      - name: win
        value: 0
  slant_reward:
    curriculum:
      - name: defend
        value: 0
        completion_criteria: {behavior: Pong, measure: progress, threshold: 0.2, require_reset: true}
      - name: attack
        value: 0.4
run:
  evaluation: {interval: 400000, episodes: 16}
