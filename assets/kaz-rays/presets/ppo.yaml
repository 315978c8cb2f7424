# default_settings serves any value of the parameter networks.
default_settings:
  trainer_type: ppo
  hyperparameters:
    batch_size: 512
    buffer_size: 16384
    learning_rate: 2.0e-3
    beta: 1.0e-2
    lambd: 0.9
    num_epoch: 2
    shared_critic: true
  network_settings:
    normalize: true
    hidden_units: 64
  reward_signals:
    extrinsic: {gamma: 0.99}
  time_horizon: 64
  summary_freq: 250000
  checkpoint_interval: 5000000
  max_steps: 6000000
# Evaluation uses none of these. Without them, agents race to the top for each zombie and die there.
environment_parameters:
  group_share: 0.75
  death_penalty: 3
  escape_penalty: 3
run:
  evaluation: {interval: 1000000, episodes: 30}
