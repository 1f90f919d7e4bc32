# The tests that `make test` leaves to `make test-slow`, under the marker that says why.
# A test is named by its file and the start of its name, so `test_` is a whole file.
browser:
  viz/test_play_page.py: [test_]
  viz/test_report.py: [test_the_slider, test_a_run_and_an_input, test_a_run_in_progress, test_a_map]

process:
  api/test_cluster.py: [test_]
  api/test_compare.py: [test_an_interrupted_comparison]
  api/test_hosts.py: [test_]
  arena/test_accelerator.py: [test_the_gpus_benchmark]
  arena/test_batch.py: [test_results_are_the_same_without]
  arena/test_sharing.py:
    - test_a_generations_scores
    - test_devices_that_play
    - test_two_hosts
    - test_a_mistake_on_the_first
  cli/test_stopping.py: [test_]
  cli/test_uci.py: [test_]
  own_games/test_workers.py: [test_]
  api/test_research.py: [test_the_command, test_the_example_notebook]
  own_games/test_identity.py: [test_an_environment_is_known_again, test_a_fingerprint_is_the_same_in_another]
  tasks/test_own_games.py: [test_another_packages_game]
  test_machine.py: [test_damaged_programs, test_the_cache_sheds]
  test_plug_ins.py: [test_workers_get]
  training/test_loop.py: [test_a_run_killed_at_random, test_a_signal]

oracle:
  api/test_engine_exports.py: [test_]
  api/test_export.py: [test_exports_give_the_products_outputs]
  encodings/test_fuzzy.py: [test_the_engine_agrees]
  encodings/test_neat_network.py: [test_200_heavily_mutated]
  own_games/test_gymnasium.py: [test_a_champion_and_its_exports]
  own_games/test_simple_duels.py: [test_the_example_has]
  test_benchmarks.py: [test_the_numba]
  sims/test_backgammon.py: [test_random_turns, test_crowded_endings, test_pubeval_scores]
  sims/test_campaign.py: [test_whole_games]
  sims/test_checkers.py: [test_random_games]
  sims/test_chess.py: [test_random_games]
  sims/test_expert_features.py: [test_]
  sims/test_nero.py: [test_a_battle_agrees, test_an_exercise_agrees]
  sims/test_othello.py: [test_features_match, test_random_games]
  sims/test_platformer.py: [test_generated_levels_play]
  sims/test_racing.py: [test_laps_and_overtakes]
  sims/test_skirmish.py: [test_whole_games]
  sims/test_space_battle.py: [test_games_agree]
  sims/test_tactics.py: [test_whole_games]
  tasks/test_adapters.py: [test_the_loaded_policy]

slow:
  api/test_levels.py: [test_a_generation, test_what_a_run, test_an_opponent, test_levels]
  optimizers/test_quality_diversity.py: [test_a_run_resumes, test_each_video_game]
  players/test_selective.py: [test_it_outplays, test_as_a_player, test_it_mates]
  api/test_compare.py: [test_existing_runs, test_runs_that_are_not]
  api/test_make_env.py: [test_every_task, test_games_pass, test_a_champion, test_a_move, test_the_batched]
  api/test_league.py: [test_a_league_ranks]
  api/test_play.py: [test_a_run_keeps_the_shipped]
  api/test_research.py: [test_a_search, test_a_comparison]
  api/test_rulebooks.py: [test_a_fuzzy_run, test_a_game_of_ones_own, test_a_utility_run]
  api/test_tune.py: [test_a_stopped_search]
  arena/test_cuda.py: [test_]
  cli/test_commands.py: [test_every_task_and_every_encoding]
  encodings/test_matchboxes.py: [test_a_run_is_drawn]
  encodings/test_ntuple.py: [test_td_learns]
  encodings/test_painted.py: [test_only_a_painted_champion]
  optimizers/test_archives.py: [test_it_fills]
  optimizers/test_reals.py: [test_defaults_climb]
  own_games/test_environments.py: [test_pettingzoos, test_running_statistics, test_each_part, test_render]
  own_games/test_fields.py: [test_a_run_on_the_largest]
  own_games/test_gymnasium.py: [test_an_action_beyond, test_gymnax_may_show]
  own_games/test_identity.py: [test_an_edit_of_a_compiled, test_an_edited_game, test_each_run_keeps, test_quick_edits]
  own_games/test_neat_programs.py: [test_a_program_runs, test_one_comparison]
  own_games/test_non_finite.py: [test_every_command, test_the_scale_of]
  own_games/test_simple_duels.py: [test_a_deep, test_the_examples, test_a_network, test_a_game_in, test_pgxs]
  own_games/test_stored.py: [test_a_stored_run, test_a_run_without]
  own_games/test_two_seats.py: [test_equal_players, test_a_champion_learns]
  players/test_adaptive.py: [test_ghosts_change, test_they_tell]
  players/test_chance.py: [test_expectiminimax, test_rollouts_overrule, test_a_narrow_search]
  players/test_planning.py:
    - test_a_planner_knows
    - test_games_side_by_side
    - test_move_lists
    - test_an_evolved
    - test_co_evolved
    - test_evo_p
  players/test_portfolios.py: [test_a_planner_beats, test_with_one_script]
  players/test_turns.py: [test_a_planner_finds]
  records/test_stored.py: [test_a_stored_run]
  sims/test_platformer.py: [test_generated_levels_can_be_finished]
  tasks/test_action.py:
    - test_an_overtaker
    - test_ships_co_evolve
    - test_the_difficulty_rises
    - test_the_gap_is
    - test_the_scripted_driver
    - test_a_run_outlives
  tasks/test_adapters.py: [test_a_run_resumes_exactly]
  tasks/test_boards.py:
    - test_every_search_shows
    - test_a_spatial_run
    - test_general_encodings
    - test_saved_chess_games
    - test_a_searching_opponents
    - test_a_champion_keeps_its_role
  tasks/test_measures.py: [test_ghosts_learn, test_pole_runs]
  tasks/test_othello.py: [test_the_gp_experiment, test_noise_reaches]
  tasks/test_own_games.py:
    - test_games_in_memory_resume
    - test_the_tutorial
    - test_a_game_in_memory
    - test_a_fitness_function_as
  test_contracts.py: [test_task, test_player, test_optimizer, test_encoding, test_learner]
  test_docs.py: [test_a_game_goes, test_the_examples, test_the_readmes_commands, test_the_tutorial]
  test_pairings.py: [test_a_resumed_run]
  test_parsers.py: [test_a_champion_with_any_part]
  test_plug_ins.py:
    - test_a_run_of_plug_ins
    - test_a_run_is_opened
    - test_built_in_classes
    - test_no_name_of
    - test_the_page_on_extending
    - test_a_run_keeps_a_copy
  training/test_self_play_fitness.py: [test_it_learns]
  training/test_coevolution.py: [test_a_resumed_contest, test_peers_alone]
  training/test_learners.py: [test_a_learner_learns, test_td_leaf_moves, test_alphazero_runs, test_alphazero_learns]
  training/test_loop.py: [test_a_hundred_generations, test_a_run_as_opponent]
  training/test_rtneat.py: [test_robots_follow, test_a_drill, test_a_resumed_run]
  viz/test_names.py: [test_a_runs_pictures]

# These cases of the tests above stay in the fast tier, so that each of those paths is tried once.
fast:
  arena/test_cuda.py: ["test_a_rollout_stays_on_the_device_and_multiplies_at_full_precision[cartpole"]
  api/test_make_env.py: ["test_every_task_passes_gymnasiums_checker[cartpole"]
  cli/test_commands.py: ["test_every_task_and_every_encoding_trains[xor"]
  records/test_stored.py:
    - "test_a_stored_run_opens_scores_as_it_did_and_goes_on[format_1-neat]"
    - "test_a_stored_run_opens_scores_as_it_did_and_goes_on[format_1-mlp_cma_es]"
  test_contracts.py:
    - "test_task[cartpole]"
    - "test_task[pacman]"
    - "test_task[tictactoe]"
    - "test_player[random]"
    - "test_player[cost_based]"
    - "test_player[perfect]"
    - "test_optimizer[neat"
    - "test_optimizer[ga]"
    - "test_optimizer[cma_es]"
    - "test_encoding[mlp]"
    - "test_encoding[neat]"
