"""Draws times on a logarithmic axis, one row for each instance."""

import math
from pathlib import Path

COLOURS = ["#0072b2", "#d55e00", "#cc79a7", "#009e73"]
LEFT, DECADE, ROW, TOP = 290, 90, 26, 50


def draw(path: Path, programs: list[str], rows: list[tuple[str, list[float]]]) -> None:
    seconds = [time for _, times in rows for time in times]
    least, most = math.floor(math.log10(min(seconds))), math.ceil(math.log10(max(seconds)))
    width, bottom = LEFT + DECADE * (most - least) + 40, TOP + ROW * len(rows)

    def across(time: float) -> int:
        return round(LEFT + DECADE * (math.log10(time) - least))

    def text(x: int, y: int, anchor: str, words: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    def mark(x: int, y: int, program: int) -> str:
        colour = COLOURS[program]
        fill = "none" if program % 2 else colour
        shape = (
            f'circle cx="{x}" cy="{y}" r="5"'
            if program < 2
            else f'rect x="{x - 4}" y="{y - 4}" width="8" height="8"'
        )
        return f'<{shape} fill="{fill}" stroke="{colour}" stroke-width="2"/>'

    parts = [f'<rect width="{width}" height="{bottom + 50}" fill="white"/>']
    for power in range(least, most + 1):
        x = across(10.0**power)
        parts.append(f'<path d="M{x} {TOP - 14}V{bottom - 10}" stroke="#ddd"/>')
        label = f"{10 ** (power + 3):g} ms" if power < 0 else f"{10**power} s"
        parts.append(text(x, bottom + 8, "middle", label))
    parts.append(
        text((LEFT + width) // 2, bottom + 34, "middle", "time of the whole process, one agent")
    )
    for i, program in enumerate(programs):
        parts += [mark(LEFT + 120 * i, 16, i), text(LEFT + 120 * i + 12, 20, "start", program)]
    for i, (name, times) in enumerate(rows):
        parts.append(text(LEFT - 14, TOP + ROW * i + 4, "end", name))
        parts += [mark(across(time), TOP + ROW * i, k) for k, time in enumerate(times)]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 50}"'
        ' font-family="sans-serif" font-size="13">'
    )
    path.write_text("\n".join([head, *parts, "</svg>\n"]))
