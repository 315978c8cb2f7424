behaviors:
  FrozenLake:
    trainer_type: monte_carlo
    hyperparameters:
      buffer_size: 10000
      exploration_final_eps: 0.1
      exploration_steps: 250000
    max_steps: 500000
    checkpoint_interval: 500000
    summary_freq: 10000
run:
  copies: 8
  evaluation: {interval: 100000, episodes: 1000}
