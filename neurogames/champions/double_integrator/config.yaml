format: 1
preset: default
seed: 0
population: 64
generations: null
steps: 30000000
minutes: null
until_solved: false
init: null
validate_every: 5
checkpoint_seconds: 10.0
plots: false
task:
  name: double_integrator
  solved_at: null
  episodes: 8
  validation_episodes: 100
  test_episodes: 1000
  max_steps: 200
  noise: 1.0
encoding:
  name: mlp
  hidden: [8]
  activation: tanh
  output_activation: identity
  weight_scale: null
  weight_limit: null
  evolve_width: false
optimizer:
  name: cma_es
  sigma: 1.0
