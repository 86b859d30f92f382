"""Printable nutrition panels, under the American rules and under the British ones."""

from vnutri.output import wording
from vnutri.output.exportable import Results
from vnutri.output.labels.uk import uk_panel
from vnutri.output.labels.us import us_panel
from vnutri.output.pages import render


def us_labels(results: Results) -> str:
    panels = [us_panel(*item) for item in results.items()]
    return render("label-us.html", panels=panels, wording=wording)


def uk_labels(results: Results) -> str:
    panels = [uk_panel(*item) for item in results.items()]
    return render("label-uk.html", panels=panels, wording=wording)
