title: Two carts at a crossing
game:
  agents:
    - name: east
      actions: [stop, go]
      reward: [[0, 0], [4, 1]] # [east's action][north's action]
      constraints:
        - {name: bumps, reward: [[0, 0], [0, 1]], at_most: 0.1}
    - name: north
      actions: [stop, go]
      reward: [[0, 4], [0, 1]]
      constraints:
        - {name: bumps, reward: [[0, 0], [0, 1]], at_most: 0.1}
policy:
  joint: [[0, 1/2], [1/2, 0]]
expect:
  verdict: profitable_deviation
  claims: {theorem-1.2: holds}
  agents:
    - &each {values: [2, 0], best: 21/10, gap: 1/10, lambda: [1], deterministic_best: 2}
    - *each
