behaviors:
  FrozenLake:
    trainer_type: double_q
    hyperparameters:
      learning_rate: 0.1
      exploration_final_eps: 0.3
      exploration_steps: 2000000
    max_steps: 4000000
    checkpoint_interval: 4000000
    summary_freq: 80000
run:
  copies: 8
  evaluation: {interval: 800000, episodes: 1000}
