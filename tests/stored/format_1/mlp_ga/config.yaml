format: 1
preset: default
seed: 0
population: 8
generations: 3
steps: null
minutes: null
until_solved: false
init: null
validate_every: 2
checkpoint_seconds: 10.0
plots: false
task:
  name: cartpole
  episodes: 2
  validation_episodes: 8
  test_episodes: 20
encoding:
  name: mlp
  hidden: [4]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: ga
  initial_sigma: 1.0
  survival: 0.2
  sigma: 0.5
  mutation_rate: 0.2
  crossover_rate: 0.5
  mutation: gaussian
  tournament: 0
  breeding: null
  elite: null
