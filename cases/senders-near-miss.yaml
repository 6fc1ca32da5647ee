title: Two senders, and a scheduler that wastes power in fades
about: >-
  Two radios share a channel for three slots. A packet sent alone is worth 1 when the channel is
  clear and 1/4 when it has faded, and two at once are both lost. Each battery allows one packet on
  average. This scheduler moves a fifth of the traffic into fades, which leaves some clear slots
  empty.
game:
  horizon: 3
  states: [clear, faded]
  initial: {clear: 1}
  transitions: {clear: 1/2, faded: 1/2}
  agents:
    - name: north
      actions: [wait, send]
      reward: # [state][north's action][south's action]
        - [[0, 0], [1, 0]]
        - [[0, 0], [1/4, 0]]
      constraints:
        - {name: power, reward: [[0, 0], [1, 1]], at_most: 1}
    - name: south
      actions: [wait, send]
      reward:
        - [[0, 1], [0, 0]]
        - [[0, 1/4], [0, 0]]
      constraints:
        - {name: power, reward: [[0, 1], [0, 1]], at_most: 1}
policy:
  joint: # [state]
    - [[0.2, 0.4], [0.4, 0]]
    - [[0.6, 0.2], [0.2, 0]]
expect:
  verdict: profitable_deviation
  claims:
    lemma-a.1: holds
    lemma-b.1: holds
    theorem-1.1: holds
    theorem-1.2: not_applicable
    theorem-2: holds
    lemma-e.1: holds
    lambda-box: holds
    bound-42: holds
  agents:
    - &each
      values: [17/20, 1]
      slacks: [0]
      feasible: true
      best: 13/15
      gap: 1/60
      lambda: [1/3]
      deterministic_best: 1733/2000
      markov_deterministic_best: 17/20
      slater_slack: 1
      lambda_max: [1/3]
      lambda_bound: [3]
      vertices: [[0, 0], [3/20, 4/5], [1/5, 1], [3/5, 11/5], [4/5, 4/5], [6/5, 2], [5/4, 11/5],
        [7/5, 3]]
    - *each
