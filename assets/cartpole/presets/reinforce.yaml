behaviors:
  CartPole:
    trainer_type: reinforce
    hyperparameters:
      episodes_per_update: 8
      learning_rate: 0.01
      beta: 1.0e-3
    network_settings: {hidden_units: 64, num_layers: 1, normalize: true}
    max_steps: 500000
    summary_freq: 5000
run:
  copies: 8
  evaluation: {interval: 25000, episodes: 100}
