behaviors:
  CartPoleRigid:
    trainer_type: sac
    hyperparameters:
      batch_size: 64
      steps_per_update: 4
      learning_rate: 1.0e-3
      tau: 0.02
      init_entcoef: 0.2
    network_settings: {hidden_units: 64, normalize: true}
    max_steps: 100000
    summary_freq: 5000
run:
  copies: 8
  evaluation: {interval: 10000, episodes: 100}
