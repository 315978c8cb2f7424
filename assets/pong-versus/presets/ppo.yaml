behaviors:
  Pong:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      buffer_size: 8192
      learning_rate: 2.0e-3
      beta: 3.0e-2
      beta_schedule: constant
      lambd: 0.85
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 3
      activation: relu
    self_play:
      save_steps: 100000
      swap_steps: 20000
      window: 30
      play_against_latest_model_ratio: 0.2
    time_horizon: 128
    summary_freq: 100000
    checkpoint_interval: 5000000
    max_steps: 3000000
# Two good players can rally for ever, which teaches nothing.
environment_parameters:
  max_rally: 6
# Evaluation is against random play, so the computer has no part in choosing the model.
run:
  evaluation: {interval: 1000000, episodes: 20}
