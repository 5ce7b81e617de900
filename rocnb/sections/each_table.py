"""Each reader's or study's own 2x2 table, as observed."""

from rocnb.analysis.results import RATES
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots.summary_roc import paired_forests
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.summaries import MOST_SAID, observed, of_test, rate_cells, summarised
from rocnb.report.tables import table
from rocnb.report.words import cell, spread
from rocnb.text import capital, ci, listing, paragraph, share

_SIGNS = ("positive", "negative")


def section(question: Question) -> Section:
    whole = summarised(question)
    few = len(whole.tests) <= MOST_SAID
    blocks: list[Block] = [Paragraph("" if few else "The supplement gives each study’s results.")]
    for result in whole.tests:
        of = of_test(question, result, "of")
        blocks.append(Paragraph(f"In individual {result.units}{of}, {_ranges(result)}.", fold=not few))
        pages = paired_forests(result) if result.summary or not whole.each else []
        for page, drawing in enumerate(pages, 1):
            caption = paragraph(
                f"Sensitivity and specificity{of} {'in' if question.is_review else 'of'} each {result.unit}"
                f"{f' (part {page} of {len(pages)})' * (len(pages) > 1)}, with {share(result.level)} "
                "confidence intervals.",
                "Diamonds are the summary estimates." * bool(result.summary and page == len(pages)),
            )
            blocks.append(Figure("paired-forest", caption, drawing, fold=len(pages) > 1 or bool(whole.each)))
        blocks += _counts(result, of, fold=bool(result.summary or whole.each))
    own = [one for one in whole.quoted if one.reader and one.measure in RATES]
    return Section(f"Individual {whole.units}", blocks, quotes=own, supplies=("23", "PRISMA-DTA 20"))


def _ranges(result: SummaryROC) -> str:
    spans = [spread(observed(result, which)) for which in range(2)]
    first, second = ("ranged from" if " to " in one else "was" for one in spans)
    second = "from" if first == second == "ranged from" else second
    return listing([f"sensitivity {first} {spans[0]}", f"specificity {second} {spans[1]}"])


def _counts(result: SummaryROC, of: str, *, fold: bool) -> list[Table]:
    """Likelihood ratios would make it too wide. They have their own table, unless there are several tests."""
    tables, lines, ratios = result.tables, [], []
    for name, (tp, fp), (ill, well) in zip(tables.names, tables.positive, tables.total, strict=True):
        who = {capital(result.unit): name}
        cells = {"TP": f"{tp:,}", "FN": f"{ill - tp:,}", "FP": f"{fp:,}", "TN": f"{well - fp:,}"}
        lines.append(who | cells | rate_cells(result.rates(result.test, reader=name), result.level))
        if not of and result.find("lr_positive", result.test, reader=name):
            own = {sign: result.get(f"lr_{sign}", result.test, reader=name) for sign in _SIGNS}
            ratios.append(who | {f"{capital(sign)} ({ci(result.level)})": cell(own[sign]) for sign in _SIGNS})
    note = (
        "TP, true positives; FN, false negatives; FP, false positives; TN, true negatives. No estimate is "
        "corrected for zero cells."
    )
    return [
        *table(f"The 2 × 2 table of each {result.unit}{of}.", lines, note=note, fold=fold),
        *table(f"Likelihood ratios of each {result.unit}.", ratios, fold=True),
    ]
