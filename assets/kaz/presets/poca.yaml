# default_settings serves any value of the parameter networks.
default_settings:
  trainer_type: poca
  hyperparameters:
    batch_size: 1024
    buffer_size: 32768
    learning_rate: 2.0e-3
    beta: 1.5e-2
    lambd: 0.9
    num_epoch: 2
  network_settings:
    hidden_units: 64
  reward_signals:
    extrinsic: {gamma: 0.98}
  time_horizon: 64
  summary_freq: 250000
  checkpoint_interval: 5000000
  max_steps: 4000000
# Evaluation uses neither of these. POCA shares every reward by itself.
environment_parameters:
  death_penalty: 3
  escape_penalty: 5
run:
  evaluation: {interval: 4000000, episodes: 300}
