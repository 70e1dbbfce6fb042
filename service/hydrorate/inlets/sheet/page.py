"""The sheet as one page that needs no other file, with the spread plotted."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from hydrorate.inlets.design import Design
from hydrorate.inlets.sheet import plot
from hydrorate.inlets.sheet.content import Sheet

_TEMPLATE = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
).get_template("page.html", globals={"zip": zip})


def write(design: Design) -> bytes:
    sheet = Sheet(design)
    strips = plot.strips(sheet.inlets)
    pieces = _TEMPLATE.stream(sheet=sheet, strips=strips, left=plot.LEFT, right=plot.RIGHT)
    # Holding a piece for every cell until the end would keep the garbage collector busy.
    pieces.enable_buffering(1000)
    return "".join(pieces).encode()
