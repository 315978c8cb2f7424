# Population-based training: after each round the worst quarter become nudged copies of the best.
scene: cartpole
set:
  max_steps: 60000
population:
  members: 8
  rounds: 6
  vary:
    hyperparameters.learning_rate: {min: 1.0e-4, max: 1.0e-2, log: true}
    hyperparameters.beta: {min: 1.0e-4, max: 0.1, log: true}
