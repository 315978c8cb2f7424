# A search that stops the weaker half of its settings at each of three checks.
scene: cartpole
set:
  max_steps: 40000
width: 6
fresh_seeds: 3
search:
  settings: 30
  checks: 4
  vary:
    hyperparameters.learning_rate: {min: 1.0e-4, max: 3.0e-2, log: true}
    hyperparameters.num_epoch: {min: 2, max: 10, whole: true}
    network_settings.hidden_units: [32, 64]
