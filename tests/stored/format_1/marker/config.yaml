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
  name: marker
  length: 1000
  spacing: 25
optimizer:
  name: ga
  initial_sigma: 1.0
  survival: 0.1
  sigma: 0.5
  mutation_rate: 0.004
  crossover_rate: 0.8
  mutation: gaussian
  tournament: 4
  breeding: null
  elite: null
