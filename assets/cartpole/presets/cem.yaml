behaviors:
  CartPole:
    trainer_type: cem
    hyperparameters:
      episodes_per_update: 16
      elite_fraction: 0.3
      learning_rate: 0.01
    network_settings: {hidden_units: 64, num_layers: 1, normalize: true}
    max_steps: 500000
    summary_freq: 5000
run:
  copies: 8
  evaluation: {interval: 25000, episodes: 100}
