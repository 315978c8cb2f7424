behaviors:
  CartPole:
    trainer_type: dqn
    hyperparameters:
      batch_size: 64
      steps_per_update: 4
      learning_rate: 1.0e-3
      learning_rate_schedule: linear
      target_update_interval: 100
      exploration_steps: 20000
      n_step: 3
      double: true
      dueling: true
      noisy: true
      prioritized: true
    network_settings: {hidden_units: 64, normalize: true}
    max_steps: 200000
    summary_freq: 5000
run:
  copies: 8
  evaluation: {interval: 10000, episodes: 100}
