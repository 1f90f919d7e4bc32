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
  name: gp
  functions: [add, subtract, multiply, divide, min, max]
  constants: []
  first_depth: 4
  max_depth: 12
  max_size: 60
optimizer:
  name: ga
  initial_sigma: 1.0
  survival: 0.05
  sigma: 0.5
  mutation_rate: 0.5
  crossover_rate: 0.6
  mutation: gaussian
  tournament: 5
  breeding: null
  elite: null
