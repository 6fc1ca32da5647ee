# Names that mean something to HTML, Markdown, LaTeX, printf or the account's own formats.
title: '</title><script>x</script> & 100% \end{document} #1'
about: |
  - $x$ *a* `b` [c](d) www.example.org a@example.org :smile: ~~e~~ --
  Zürich 東京 λ %s%n
game:
  horizon: 2
  states: ['<b>s</b>', '[a|b]']
  initial: [1, 0]
  transitions: [[[1, 0], [1/2, 1/2]], [[1/2, 1/2], [0, 1]]]
  agents:
    - name: 'R&D_1^{~}'
      actions: ['\input x', '50% | $@*']
      reward: [[0, 1], [0, 2]]
      constraints:
        - {name: '</svg>_&amp;"', reward: [0, 1], at_most: 1/2}
policy:
  joint: [1, 0]
