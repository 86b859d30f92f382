"""The tables of a batch."""

from vnutri.output.agreement import compare
from vnutri.output.exports import DISH_COLUMNS, csv_text, dish_row, export, files_cell
from vnutri.records.batch import Outcome
from vnutri.records.weighed import Weighed


def batch_tables(
    outcome: Outcome, weighed: Weighed | None
) -> tuple[dict[str, str | bytes], list[str]]:
    """Each file's content, and what the comparison with `weighed` found."""
    rows = (
        dish_row(name, estimate)
        | {"participant": dish.participant, "files": files_cell(dish.files)}
        for name, estimate in outcome.results.items()
        for dish in [outcome.origins[name]]
    )
    deleted = {name: f"deleted; --again {name} estimates it anew" for name in outcome.deleted}
    absent = ({"dish": n, "error": e} for n, e in sorted((outcome.failures | deleted).items()))
    files, lines = compare(outcome.results, weighed) if weighed else ({}, [])
    files["summary.csv"] = csv_text(["participant", *DISH_COLUMNS], rows)
    files["dictionary.csv"] = export({}, "dictionary")
    files["failures.csv"] = csv_text(["dish", "error"], absent)
    return files, lines
