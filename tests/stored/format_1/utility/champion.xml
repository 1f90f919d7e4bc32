<ScorerSet>
  <Scorer taskId="Rest" />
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
      <Variable type="NamedFloat" name="multiplierIfMet" value="3" />
    </Consideration>
  </Scorer>
  <Scorer taskId="RaiseFunds">
    <Consideration name="PurseConsideration">
      <Variable type="NamedFloat" name="bonusPerUnit" value="0.12" />
    </Consideration>
    <Consideration name="FundsAtMostConsideration">
      <Variable type="NamedInt" name="maximum" value="3" />
      <Variable type="NamedFloat" name="multiplierIfMet" value="3" />
    </Consideration>
    <Consideration name="TurnAtLeastConsideration">
      <Variable type="NamedInt" name="minimum" value="15" />
      <Variable type="NamedFloat" name="multiplierIfMet" value="0.1" />
    </Consideration>
  </Scorer>
  <Scorer taskId="Court">
    <Consideration name="PatronConsideration">
      <Variable type="NamedFloat" name="bonusPerUnit" value="1.5" />
    </Consideration>
    <Consideration name="FavourAtLeastConsideration">
      <Variable type="NamedInt" name="minimum" value="1" />
      <Variable type="NamedFloat" name="multiplierIfMet" value="0" />
    </Consideration>
  </Scorer>
  <Scorer taskId="Expose">
    <Consideration name="RivalDirtConsideration">
      <Variable type="NamedFloat" name="bonusPerUnit" value="1.6" />
    </Consideration>
  </Scorer>
  <Scorer taskId="CoverUp">
    <Consideration name="DirtConsideration">
      <Variable type="NamedFloat" name="bonusPerUnit" value="0.3" />
    </Consideration>
    <Consideration name="WatchersAtLeastConsideration">
      <Variable type="NamedInt" name="minimum" value="1" />
      <Variable type="NamedFloat" name="multiplierIfMet" value="2" />
    </Consideration>
  </Scorer>
</ScorerSet>
