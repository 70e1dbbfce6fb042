"""Reading numbers back from the page's drawings."""

import numpy as np

ON_SCREEN = """marks => marks.flatMap(mark => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    if (!mark.points) return [[x + width / 2, y + height / 2]];
    const placed = [...mark.points].map(it => it.matrixTransform(mark.getScreenCTM()));
    return placed.map(it => [it.x, it.y]);
})"""


def points_of(page, selector):
    """Where some marks' points lie in their drawing."""
    return np.array(
        page.locator(selector).evaluate_all(
            """marks => marks.flatMap(mark => mark.points
                ? [...mark.points].map(point => [point.x, point.y])
                : [[(mark.cx ?? mark.x1).baseVal.value, (mark.cy ?? mark.y1).baseVal.value]])"""
        )
    )


def plotted(page, kind):
    """Some marks' values, as a reader would take them from the axes."""

    def places(selector):
        return np.array(page.locator(f"#plot {selector}").evaluate_all(ON_SCREEN))

    def scale(labels, axis):
        values = [float(it) for it in page.locator(f"#plot {labels}").all_text_contents()]
        return np.poly1d(np.polyfit(places(labels)[:, axis], values, 1))

    x, y = places(f".strip {kind}").T
    return np.column_stack([scale(".strip-axis span", 0)(x), scale(".levels span", 1)(y)])
