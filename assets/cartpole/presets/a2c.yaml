behaviors:
  CartPole:
    trainer_type: a2c
    hyperparameters:
      batch_size: 256
      learning_rate: 3.0e-3
      beta: 1.0e-3
    network_settings: {hidden_units: 64}
    time_horizon: 32
    max_steps: 500000
    summary_freq: 5000
run:
  copies: 8
  evaluation: {interval: 25000, episodes: 100}
