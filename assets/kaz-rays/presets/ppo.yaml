# default_settings serves any value of the parameter networks.
default_settings:
  trainer_type: ppo
  hyperparameters:
    batch_size: 1024
    buffer_size: 16384
    learning_rate: 2.0e-3
    beta: 1.0e-2
    lambd: 0.9
    num_epoch: 2
    shared_critic: true
  network_settings:
    normalize: true
  reward_signals:
    extrinsic: {gamma: 0.98}
  time_horizon: 64
  summary_freq: 1000000
  checkpoint_interval: 10000000
  max_steps: 100000000
run:
  evaluation: {interval: 10000000, episodes: 200}
