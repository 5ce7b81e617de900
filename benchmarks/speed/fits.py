"""What the fitted analyses, with their figures, add to a report."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.speed import Line, fastest
from benchmarks.speed.reports import VAN_DYKE, python, timed
from rocnb import Report, sections
from rocnb.report.blocks import Figure


def lines() -> Iterator[Line]:
    if not VAN_DYKE.exists():
        return

    def fitted_part() -> list[tuple[bytes, bytes]]:
        blocks = sections.dependence.section(Report("readers", data=str(VAN_DYKE)).question).blocks
        return [(block.svg, block.png) for block in blocks if isinstance(block, Figure)]

    with TemporaryDirectory() as folder:
        whole = timed(python("-m", "rocnb", "report", VAN_DYKE, "-o", folder))
    part = fastest(fitted_part, 3)
    yield Line(
        "The fits, diagnostics and verdict for Van Dyke", part, "the rest of its report", whole - part, 0.5
    )
