behaviors:
  FrozenLake:
    trainer_type: monte_carlo
    hyperparameters:
      buffer_size: 10000
      # On slippery ice, a few huge importance weights would otherwise freeze the table.
      forgetting: 0.01
      exploration_final_eps: 0.1
      exploration_steps: 1250000
    max_steps: 10000000
    checkpoint_interval: 10000000
    summary_freq: 200000
run:
  copies: 8
  evaluation: {interval: 1000000, episodes: 1000}
