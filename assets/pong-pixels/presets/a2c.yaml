# A2C on the algorithm study's network, for as many steps as it took there. It takes hours.
behaviors:
  Pong:
    trainer_type: a2c
    hyperparameters:
      batch_size: 128
      learning_rate: 3.0e-4
      beta: 1.0e-2
      shared_critic: true
    network_settings:
      vis_encode_type: nature_cnn
      hidden_units: 512
      num_layers: 0
    time_horizon: 4
    max_steps: 11000000
    summary_freq: 50000
run:
  copies: 32
  evaluation: {interval: 500000, episodes: 4}
