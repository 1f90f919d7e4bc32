format: 1
preset: default
seed: 0
population: 64
generations: null
steps: 30000000
minutes: null
until_solved: false
init: null
validate_every: 10
checkpoint_seconds: 10.0
plots: false
task:
  name: campaign
  opponent: utility
  test_opponent: null
  episodes: 0
  peers: 0
  hall: 1
  hall_size: 50
  hall_every: 5
  pairing_episodes: 16
  challenges: 16
  simulations: 0
  teacher: null
  validation_episodes: 500
  test_episodes: 1000
  leak_chance: 0.05
encoding:
  name: utility
  file: |
    <!-- The player `utility`. -->
    <ScorerSet id="IndividualZero">
      <!-- In large districts that are neither safe nor hopeless, while many are undecided. -->
      <Scorer taskId="Rally">
        <Consideration name="SeatsConsideration">
          <Variable type="NamedFloat" name="bonusPerUnit" value="0.1" />
        </Consideration>
        <Consideration name="LeadAtLeastConsideration">
          <Variable type="NamedFloat" name="minimum" value="0.2" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="0.2" />
        </Consideration>
        <Consideration name="LeadAtMostConsideration">
          <Variable type="NamedFloat" name="maximum" value="-0.4" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="0.3" />
        </Consideration>
        <Consideration name="UndecidedAtMostConsideration">
          <Variable type="NamedFloat" name="maximum" value="0.3" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="0.4" />
        </Consideration>
      </Scorer>
      <!-- Where it trails, unless watched; and freely in the last turns. -->
      <Scorer taskId="Bribe">
        <Consideration name="SeatsConsideration">
          <Variable type="NamedFloat" name="bonusPerUnit" value="0.05" />
        </Consideration>
        <Consideration name="LeadAtLeastConsideration">
          <Variable type="NamedFloat" name="minimum" value="0.05" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="0.1" />
        </Consideration>
        <Consideration name="WatchersAtLeastConsideration">
          <Variable type="NamedInt" name="minimum" value="2" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="0.5" />
        </Consideration>
        <Consideration name="TurnAtLeastConsideration">
          <Variable type="NamedInt" name="minimum" value="14" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="3.0" />
        </Consideration>
      </Scorer>
      <!-- From the fullest purse, and urgently when it is poor. -->
      <Scorer taskId="RaiseFunds">
        <Consideration name="PurseConsideration">
          <Variable type="NamedFloat" name="bonusPerUnit" value="0.12" />
        </Consideration>
        <Consideration name="FundsAtMostConsideration">
          <Variable type="NamedInt" name="maximum" value="3" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="3.0" />
        </Consideration>
        <Consideration name="TurnAtLeastConsideration">
          <Variable type="NamedInt" name="minimum" value="15" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="0.1" />
        </Consideration>
      </Scorer>
      <!-- Patrons who do not favour it yet. -->
      <Scorer taskId="Court">
        <Consideration name="PatronConsideration">
          <Variable type="NamedFloat" name="bonusPerUnit" value="1.5" />
        </Consideration>
        <Consideration name="FavourAtLeastConsideration">
          <Variable type="NamedInt" name="minimum" value="1" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="0.0" />
        </Consideration>
      </Scorer>
      <!-- Whatever dirt is in reach. -->
      <Scorer taskId="Expose">
        <Consideration name="RivalDirtConsideration">
          <Variable type="NamedFloat" name="bonusPerUnit" value="1.6" />
        </Consideration>
      </Scorer>
      <!-- Before the rival gets there. -->
      <Scorer taskId="CoverUp">
        <Consideration name="DirtConsideration">
          <Variable type="NamedFloat" name="bonusPerUnit" value="0.3" />
        </Consideration>
        <Consideration name="WatchersAtLeastConsideration">
          <Variable type="NamedInt" name="minimum" value="1" />
          <Variable type="NamedFloat" name="multiplierIfMet" value="2.0" />
        </Consideration>
      </Scorer>
    </ScorerSet>
  slots: 16
optimizer:
  name: ga
  initial_sigma: 1.0
  survival: 0.25
  sigma: 0.5
  mutation_rate: 0.8
  crossover_rate: 0.5
  mutation: gaussian
  tournament: 0
  breeding: null
  elite: null
