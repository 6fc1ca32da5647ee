title: Two senders on a fading channel
about: >-
  Two radios share a channel for three slots. A packet sent alone is worth 1 when the channel is
  clear and 1/4 when it has faded, and two at once are both lost. Each battery allows one packet on
  average. The scheduler gives each clear slot to one of them by a coin, and keeps both silent in a
  fade.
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
    - [[0, 1/2], [1/2, 0]]
    - [[1, 0], [0, 0]]
expect:
  verdict: equilibrium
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
      values: [1, 1]
      slacks: [0]
      feasible: true
      best: 1
      gap: 0
      lambda: [1/4]
      deterministic_best: 1
      markov_deterministic_best: 1
      slater_slack: 1
      lambda_max: [1]
      lambda_bound: [3]
      vertices: [[0, 0], [0, 1], [1/4, 2], [1, 1], [5/4, 2], [5/4, 3]]
    - *each
