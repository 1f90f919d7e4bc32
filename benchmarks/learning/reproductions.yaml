# `ours` is a Python format string over the stored figures of the rows: {ROW[name][name]:format}.
NEAT and its kin:
  - name: NEAT on XOR
    by: Stanley and Miikkulainen 2002
    page: neat.md#xor
    command: train task=xor preset=paper
    published: 4,755 evaluations
    ours: "{xor[mean]:,.0f}, with {xor[solved]} of {xor[seeds]} solved"
    differs: Links are added ten times as often.
  - name: NEAT on the double pole
    by: the same
    page: neat.md#double-pole
    command: train task=double_pole preset=paper
    published: 3,600 evaluations
    ours: "{double_pole_paper[mean]:,.0f}, with {double_pole_paper[solved]} of {double_pole_paper[seeds]} solved"
    differs: The physical constants are the customary ones.
  - name: The same without velocities
    by: the same
    page: neat.md#double-pole-without-velocities
    command: train task=double_pole task.velocities=false preset=paper
    published: 33,184 evaluations
    ours: "{double_pole_blind[mean]:,.0f}, with {double_pole_blind[solved]} of {double_pole_blind[seeds]} solved"
    differs: No elites or biases, and a moving species threshold.
  - name: HyperNEAT on boxes
    by: Stanley, D'Ambrosio and Gauci 2009
    page: games/boxes.md#score
    command: train task=boxes encoding=hyperneat
    published: No figure confirmed
    ours: "{boxes[task=boxes encoding=hyperneat][0][error]:.2f} cells off, and {boxes[task=boxes encoding=hyperneat][0][repainted_error]:.2f} at three times the resolution"
    differs: The CPPN has more inputs, which makes the task easier.
  - name: rtNEAT in NERO
    by: Stanley, Bryant and Miikkulainen 2005
    page: games/nero.md#rtneat
    command: play rtneat
    published: No figure confirmed
    ours: "In three minutes the robots' distance from the enemy falls from {nero_drill[distances][until_30][score]:.0f} to {nero_drill[distances][until_180][score]:.0f}"
    differs: The game is our own.

Board games:
  - name: Tic-tac-toe by EP
    by: Fogel 1993
    page: games/tictactoe.md#departures-from-the-original
    command: train task=tictactoe preset=paper
    published: No figure confirmed
    ours: "The best payoff, of at most 32, rises from {tictactoe_paper[generation_1]:.1f} to {tictactoe_paper[generation_800]:.1f}"
    differs: The settings are from second-hand accounts.
  - name: Blondie24
    by: Chellapilla and Fogel 2001
    page: games/checkers.md#departures-from-the-original
    command: train task=checkers preset=paper
    published: An expert's rating, and beats a material-only player
    ours: "{checkers_paper[runs][task=checkers preset=paper][0][score]:.3f} against `material`"
    differs: No games against people.
  - name: Evolved chess tables
    by: Fogel and others 2004
    page: games/chess.md#departures-from-the-original
    command: train task=chess preset=paper
    published: A gain of almost 400 rating points
    ours: "No gain: the last generation scores {chess_paper[gain][score]:.3f} against the first, though {chess_paper[runs][task=chess preset=paper][0][score]:.3f} against `material`"
    differs: The tables start at zero, and most settings could not be checked.
  - name: Marker-based Othello
    by: Moriarty and Miikkulainen 1995
    page: games/othello.md#departures-from-the-original
    command: train task=othello encoding=marker preset=paper
    published: No figure confirmed
    ours: "{othello_paper[runs][task=othello encoding=marker preset=paper][0][score]:.3f} against the three-ply searcher that it trains on, without their mobility play"
    differs: The decoding and the searcher are ours.
  - name: Backgammon by hill-climbing
    by: Pollack and Blair 1998
    page: games/backgammon.md#departures-from-the-original
    command: train task=backgammon preset=paper
    published: About 0.40 against `pubeval`
    ours: "{backgammon_paper[runs][task=backgammon preset=paper][0][score]:.3f}, and {backgammon_paper[runs][task=backgammon preset=paper optimizer.bar=adaptive][0][score]:.3f} with an adaptive bar"
    differs: Our champion is the best of 21 snapshots.
  - name: TD-Gammon
    by: Tesauro 1992
    page: games/backgammon.md#score
    command: train task=backgammon optimizer=td preset=best
    published: Level with the best programs of its day
    ours: "{backgammon_td[runs][task=backgammon optimizer=td preset=best][0][score]:.3f} against `pubeval`"
    differs: Adam on batches of games, and one output.
  - name: TD-Leaf
    by: Baxter, Tridgell and Weaver 1998
    page: learners.md#td-and-td-leaf
    command: train task=chess optimizer=td_leaf
    published: From a rating of 1650 to over 2100
    ours: "From {td_leaf[runs][task=chess optimizer=td_leaf generations=1 optimizer.rate=1e-9][0][score]:.3f} to {td_leaf[runs][task=chess optimizer=td_leaf][0][score]:.3f} against `material`"
    differs: It plays itself, not people.
  - name: MENACE
    by: Michie 1961
    page: learners.md#menace
    command: train task=tictactoe optimizer=menace preset=paper
    published: No figure confirmed
    ours: "After 220 games, three seeds lose {menace[preset=paper][lost_of_1000][0]}, {menace[preset=paper][lost_of_1000][1]}, {menace[preset=paper][lost_of_1000][2]} of 1,000 to `perfect`"
    differs: An empty box is refilled.
  - name: AlphaZero
    by: Silver and others 2017
    page: learners.md#alphazero
    command: train task=othello optimizer=alphazero preset=best
    published: On other games, at a far larger scale
    ours: "{alphazero[othello][score]:.3f} against `uct` at equal simulations"
    differs: An `mlp`, and Gumbel search.
  - name: Checkers by evolving lines of play
    by: Hughes 2005
    page: planners.md#board-games
    command: evaluate hughes task=checkers opponent=random
    published: No figure confirmed
    ours: "{board_planners[hughes][score]:.3f} against `random`"
    differs: The population and the operators are ours.

Video games:
  - name: Pac-Man's ghosts
    by: Yannakakis and Hallam 2004
    page: games/pacman.md#departures-from-the-original
    command: train task=pacman_ghosts preset=paper
    published: Performance 0.60 to 0.99 / interest 0.30 to 0.65
    ours: "{ghosts_paper[evolved][cost_based][performance]:.2f} / {ghosts_paper[evolved][cost_based][interest]:.2f}"
    differs: Start cells and what the paper leaves open. Our scripted ghosts' interest is far below theirs.
  - name: Ghosts that adapt
    by: the same
    page: games/pacman.md#ghosts-that-adapt-during-play
    command: play adaptive:rule=paper task=pacman_ghosts
    published: A best interest of 0.42 to 0.77, mostly within 500 games
    ours: "In 100 games, {adaptive_ghosts[cost_based][last][gains][paper][score]:z.3f} more than a control's {adaptive_ghosts[cost_based][last][control]:.3f}; {adaptive_ghosts[cost_based][last][gains][interest][score]:.3f} more by our own rule"
    differs: Hidden games are against a model of the player.
  - name: Super Mario Evolution
    by: Togelius and others 2009
    page: games/platformer.md#departures-from-the-original
    command: train task=platformer preset=paper
    published: "Share of an easy level with 21 and 101 inputs: an MLP 0.42 and 0.13, HyperGP 0.56 and 0.54"
    ours: "{platformer_paper[mlp][grid_3][at_0]:.2f} and {platformer_paper[mlp][grid_7][at_0]:.2f}; {platformer_paper[hypergp][grid_3][at_0]:.2f} and {platformer_paper[hypergp][grid_7][at_0]:.2f}"
    differs: The game is our own.
  - name: Racing with NEAT
    by: Cardamone, Loiacono and Lanzi 2009
    page: games/racing.md#departures-from-the-original
    command: train task=racing preset=paper
    published: Beat the best controllers of its day
    ours: "{racing[task=racing preset=paper][unseen][score]:.2f} m/s on unseen tracks, against a script's {racing[scripted][unseen][score]:.2f}; with our default preset {racing[task=racing preset=default][unseen][score]:.2f}"
    differs: The car is our own.
  - name: Rolling-horizon co-evolution
    by: Liu, Perez-Liebana and Lucas 2016
    page: planners.md#space-battle
    command: evaluate rhca:calls=500 task=space_battle task.weapons=false opponent=random
    published: 0.935 against `random`, and 0.925 without co-evolution
    ours: "{tails[random][rhca:calls=500]:.3f} and {tails[random][rhga:calls=500]:.3f}, so co-evolution loses here"
    differs: The heuristic is ours, and the budget is in forward-model calls.
  - name: Tuning a game by the N-tuple EA
    by: Kunanusont and others 2017
    page: tuning.md#the-three-tuners
    command: tune task=space_battle_evolved task.max_ticks=500
    published: Beats two hill-climbers, with p < 0.0001
    ours: "Skill depth {tuners[tuners][ntbea][iqm]:.0f} against their {tuners[tuners][rmhc][iqm]:.0f} and {tuners[tuners][biased_rmhc][iqm]:.0f}. Only the second gap is significant."
    differs: 10 seeds instead of 50, shorter games, other play-testers.
  - name: EVO-P and T-HOLOP
    by: Samothrakis and others 2014
    page: games/lunar_lander.md#baselines
    command: evaluate evo_p task=lunar_lander
    published: They land 39 times in 40, and never
    ours: "Shares of {lunar_lander[evo_p][landed]:.3f} and {lunar_lander[t_holop][landed]:.3f}"
    differs: The lander and its heuristic are our own.
  - name: Online Evolution
    by: Justesen, Mahlmann and Togelius 2016
    page: games/tactics.md#baselines
    command: league online_evolution greedy_turn uct greedy_action task=tactics episodes=100
    published: Beats greedy search and plain tree search
    ours: "Elo {tactics_league[players][online_evolution][rating]:+.0f}, to {tactics_league[players][greedy_turn][rating]:+.0f} for `greedy_turn` and {tactics_league[players][uct][rating]:+.0f} for `uct`"
    differs: 5,000 forward-model calls a turn instead of six seconds, and a guided mutation.
  - name: Portfolio Online Evolution
    by: Wang and others 2016
    page: games/skirmish.md#baselines
    command: evaluate poe task=skirmish task.units=16 opponent=pgs
    published: Beats Portfolio Greedy Search in medium and large fights
    ours: "{portfolios[poe][pgs][units_16][score]:.2f} against `pgs` at 16 a side, and {portfolios[poe][pgs][units_32][score]:.2f} at 32"
    differs: The game is our own. Longer steps and a mutation of groups were needed.
