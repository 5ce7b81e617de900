"""How the file was read: what meant the disease, and which way each test ran."""

from rocnb.plots.participants import missing_results
from rocnb.report.naming import masked
from rocnb.study import Counts, Study
from rocnb.text import count, in_quotes, listing, paragraph


def as_read(study: Study | Counts) -> str:
    intake = study.intake
    if isinstance(study, Counts):
        return masked(paragraph(*intake.notes), study.names)
    ill, well = in_quotes(intake.positive, word="or"), in_quotes(intake.negative, word="or")
    column = f" (“{intake.truth_column}”)" if intake.truth_column.casefold() not in ("", "truth") else ""
    missing = sum(each.sum() for each in missing_results(study.whole).values())
    planned = sum(intake.blank_scores.values()) - missing
    return paragraph(
        "" if intake.left_out or missing else "No case was left out.",
        f"The file had {count(planned, 'blank')} where a test or reader was taken not to have been assigned."
        if planned > 0
        else "",
        f"In the reference standard{column}, {ill} meant the disease and {well} its absence."
        if ill and well
        else "",
        _directions(study),
        masked(paragraph(*intake.notes), study.readers),
    )


def _directions(study: Study) -> str:
    human = dict.fromkeys(test for test, reader, _ in study.cells() if reader not in study.algorithms)
    scales = {test: study.scale(test) for test in human if test}
    scales |= {name: study.scales[name] for name in study.algorithms if name in study.scales}
    lower = [name for name, scale in scales.items() if scale.lower]
    higher = [name for name in scales if name not in lower]
    if lower and higher:
        return f"Higher values indicated the disease for {listing(higher)}, and lower for {listing(lower)}."
    if all(study.is_yes_no(test, reader) for test, reader, _ in study.cells()):
        read = ((test, reader) for test, reader, _ in study.cells() if test not in study.models)
        yes = dict.fromkeys(study.scale(*cell).label(study.threshold(*cell) or 0) for cell in read)
        return f"A result of {in_quotes(yes, word='or')} counted as positive." if yes else ""
    return f"{'Lower' if lower else 'Higher'} values indicated the disease."
