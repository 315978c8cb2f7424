# The default preset. POCA is PPO with a critic that sees the whole team.
behaviors:
  Footballer:
    trainer_type: poca
    hyperparameters: {batch_size: 1024, buffer_size: 16384, learning_rate: 3.0e-3, beta: 5.0e-3}
    network_settings: {hidden_units: 64, normalize: true}
    reward_signals:
      extrinsic: {gamma: 0.98}
    self_play: {save_steps: 100000, swap_steps: 20000, window: 10}
    max_steps: 12000000
run:
  evaluation: {interval: 1000000, episodes: 400}
