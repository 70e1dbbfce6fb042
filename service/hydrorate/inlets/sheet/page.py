"""The sheet as one page that needs no other file, with the spread plotted."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from hydrorate.inlets.design import Design
from hydrorate.inlets.sheet import plot
from hydrorate.inlets.sheet.content import sheet_of


def write(design: Design) -> bytes:
    sheet = sheet_of(design)
    strips = plot.strips(sheet.inlets)
    pieces = _template().stream(sheet=sheet, strips=strips, left=plot.LEFT, right=plot.RIGHT)
    # Holding a piece for every cell until the end would keep the garbage collector busy.
    pieces.enable_buffering(1000)
    return "".join(pieces).encode()


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html", globals={"zip": zip})
