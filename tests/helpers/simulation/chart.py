"""The size of the memory through the year, as a small SVG that reads on a light or a dark page."""

import math
from collections.abc import Sequence

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 620, 30, 250
_GREY, _RED, _BLUE = "#7d8590", "#d9534f", "#2f81f7"


def chart(tokens: Sequence[tuple[int, int]], cap: int) -> str:
    step = 10 ** int(math.log10(tokens[-1][1]))
    top = step * math.ceil(max(tokens[-1][1], cap) / step)

    def x(day: int) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * day / (len(tokens) - 1))

    def y(size: int) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * size / top)

    def text(left: int, up: int, words: str, anchor: str = "end", colour: str = _GREY) -> str:
        return f'<text x="{left}" y="{up}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    def level(size: int, style: str) -> str:
        return f'<path d="M{_LEFT} {y(size)}H{_RIGHT}" stroke="{_GREY}" {style}/>'

    def line(sizes: Sequence[int], colour: str) -> str:
        points = " ".join(f"{x(day)},{y(size)}" for day, size in enumerate(sizes))
        return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>'

    kept, written = zip(*tokens, strict=True)
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 280" font-family="sans-serif" font-size="12">',
        text(_LEFT, 16, "Size of the memory, in estimated tokens", "start"),
        *(
            level(size, 'opacity=".25"') + text(_LEFT - 6, y(size) + 4, f"{size:,}")
            for size in range(0, top + 1, step)
        ),
        *(text(x(day), _BOTTOM + 18, f"day {day}", "middle") for day in range(0, len(tokens), 60)),
        level(cap, 'stroke-dasharray="4 3"') + text(_RIGHT + 6, y(cap), "budget", "start"),
        line(written, _RED) + text(_RIGHT + 6, y(written[-1]) + 4, "without the loop", "start", _RED),
        line(kept, _BLUE) + text(_RIGHT + 6, y(kept[-1]) + 4, "with the loop", "start", _BLUE),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
