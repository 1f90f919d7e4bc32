format: 1
preset: default
seed: 0
population: 6
generations: 3
steps: null
minutes: null
until_solved: false
init: null
validate_every: 2
checkpoint_seconds: 10.0
plots: false
task:
  name: platformer
  difficulty: 3
  level: null
  grid: 5
  max_steps: 2000
  training_level: null
  rising: false
  patience: 50
  episodes: 2
  validation_episodes: 4
  test_episodes: 8
encoding:
  name: mlp
  hidden: [2]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: sep_cma_es
  sigma: 1.0
