scene: cartpole
seeds: 1
fresh_seeds: 1
score: {episodes: 4}
set: {max_steps: 60000, checkpoint_interval: 10000, network_settings.hidden_units: 4, run.evaluation.episodes: 2}
grid:
  hyperparameters.learning_rate: [1.0e-3, 3.0e-3, 1.0e-2]
