# default_settings serves any value of the parameter networks.
default_settings:
  trainer_type: ppo
  hyperparameters:
    batch_size: 1024
    buffer_size: 8192
    learning_rate: 4.0e-3
    beta: 5.0e-3
    lambd: 0.8
    num_epoch: 1
    shared_critic: true
    optimizer: soap
  network_settings:
    hidden_units: 64
    activation: relu
  reward_signals:
    extrinsic: {gamma: 0.985}
  average_weights: 0.15
  time_horizon: 64
  summary_freq: 100000
  checkpoint_interval: 5000000
  max_steps: 16000000
# Evaluation uses neither of these. Without them, agents race to the top for each zombie and die there.
environment_parameters:
  death_penalty: 3
  escape_penalty: 5
run:
  evaluation: {interval: 2000000, episodes: 200}
