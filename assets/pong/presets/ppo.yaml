behaviors:
  Pong:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      buffer_size: 8192
      num_epoch: 2
      learning_rate: 5.0e-3
      beta: 2.0e-2
      beta_schedule: constant # a player that grows too sure rallies for ever
      lambd: 0.85
      optimizer: soap
      max_kl: 0.01
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 3
      activation: relu
    average_weights: 0.05
    time_horizon: 128
    summary_freq: 100000
    checkpoint_interval: 5000000
    max_steps: 8000000
# Evaluation uses neither of these.
environment_parameters:
  max_rally: 40
  miss_penalty: 2
run:
  evaluation: {interval: 500000, episodes: 20}
