behaviors:
  FrozenLake:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      buffer_size: 4096
      learning_rate: 3.0e-3
      beta: 1.0e-2
    network_settings: {hidden_units: 32, num_layers: 1}
    max_steps: 4000000
    checkpoint_interval: 4000000
    summary_freq: 80000
run:
  copies: 64
  evaluation: {interval: 800000, episodes: 1000}
