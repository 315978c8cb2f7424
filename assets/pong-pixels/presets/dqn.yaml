# The algorithm study's fastest DQN: its network, replay and batch, with one update for each step.
# It takes hours; rainbow.yaml is quicker.
behaviors:
  Pong:
    trainer_type: dqn
    hyperparameters:
      batch_size: 64
      buffer_size: 100000
      buffer_init_steps: 10000
      steps_per_update: 1
      learning_rate: 1.0e-4
      target_update_interval: 1000
      exploration_final_eps: 0.02
      exploration_steps: 100000
    network_settings:
      vis_encode_type: nature_cnn
      hidden_units: 512
      num_layers: 0
    max_steps: 1500000
    summary_freq: 10000
run:
  copies: 1
  evaluation: {interval: 100000, episodes: 4}
