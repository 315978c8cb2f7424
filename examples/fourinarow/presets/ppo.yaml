behaviors:
  Dropper:
    trainer_type: ppo
    hyperparameters: {batch_size: 1024, buffer_size: 16384, num_epoch: 2, learning_rate: 3.0e-3, beta: 0.03}
    network_settings: {hidden_units: 128}
    self_play: {save_steps: 100000, swap_steps: 20000, window: 20}
    max_steps: 3000000
run:
  evaluation: {interval: 500000, episodes: 1000}
