# The algorithm study's experiment: one network for each agent. max_steps counts each one's own.
default_settings:
  trainer_type: dqn
  hyperparameters:
    batch_size: 32
    steps_per_update: 8
    learning_rate: 1.0e-3
    learning_rate_schedule: linear
    target_update_interval: 250
    exploration_final_eps: 0.01
    exploration_steps: 20000
    n_step: 5
    double: true
    dueling: true
    noisy: true
    prioritized: true
  network_settings: {hidden_units: 64, activation: relu}
  reward_signals:
    extrinsic: {gamma: 0.98}
  max_steps: 500000
  summary_freq: 25000
environment_parameters:
  networks: agent
run:
  copies: 8
  evaluation: {interval: 400000, episodes: 40}
