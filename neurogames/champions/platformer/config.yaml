format: 1
preset: best
seed: 0
population: 256
generations: null
steps: 600000000
minutes: null
until_solved: false
init: null
validate_every: 50
checkpoint_seconds: 10.0
plots: false
task:
  name: platformer
  difficulty: 3
  level: null
  grid: 3
  inputs: scouting
  max_steps: 2000
  training_level: null
  rising: false
  patience: 50
  episodes: 8
  validation_episodes: 1000
  test_episodes: 1000
encoding:
  name: mlp
  hidden: [12]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: sep_cma_es
  sigma: 1.0
