behaviors:
  Driver:
    trainer_type: ppo
    hyperparameters: {batch_size: 512, buffer_size: 8192, learning_rate: 3.0e-3, beta: 1.0e-3}
    network_settings: {hidden_units: 64, normalize: true}
    max_steps: 1500000
run:
  evaluation: {interval: 250000, episodes: 100}
