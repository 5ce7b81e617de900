"""How each combined test was made, and how far its accuracy was validated."""

from math import floor, log10

from rocnb.analysis.corrections import APPARENT, BY_ADDED_VALUE
from rocnb.analysis.models import DEVELOPMENT, ODDS_RATIO, Models, models
from rocnb.analysis.results import Results, Row
from rocnb.report import words
from rocnb.report.blocks import Block, Paragraph, Table
from rocnb.report.naming import category, column, condition
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.tables import table
from rocnb.sections import analyses
from rocnb.stats.model import ENOUGH_PER_TERM, Fitted, Term
from rocnb.stats.notes import Note, Own
from rocnb.study import Study
from rocnb.styles import voice
from rocnb.text import MINUS, ci, count, labelled, listing, named, number, p_clause, paragraph

_MOST_LISTED = 8  # predictors
_LOGISTIC = Note(
    methods="Predictors were combined by logistic regression, in the cases that had them all.",
    detail="Every predictor was kept, with no selection, penalty, interaction or imputation. Measurements, "
    "or their natural logarithms, entered as straight lines.",
)
_INTERNAL = Note(
    methods="A combined test’s other results used risks from tenfold cross-validation.",
    detail="The folds kept any clusters whole, had equal shares of the disease, and did not "
    "depend on the seed.",
)
_ROUNDED = Note(
    own=Own(
        "Cross-validation of a model with few distinct risks",
        "Where over 5% of the pairs of cases have the same predictors, each cross-validated risk is "
        "rounded, on the logit scale, to the nearest that the fitted model gives. "
        "Otherwise every such tie would be broken against the model.",
    )
)
_TRIPOD = ("9a", "11", "12a", "12b", "12c", "12g", "15", "21", "22")


def section(question: Question) -> Section | None:
    study = question.study
    if not (study.models or study.split):
        return None
    found, aucs = models(study, level=question.level), analyses.aucs(question)
    blocks: list[Block] = []
    for name, model in found.fitted.items():
        said = _made(study, model), _optimism(study, found, aucs, name), _thin(model), _added(found, model)
        blocks += [Paragraph(paragraph(*said)), *_table(study, found, model)]
    blocks.append(Paragraph(_over_its_parts(aucs)))
    if study.split:
        text = "Each test’s AUC was also found in the development set."
        blocks += [Paragraph(text, fold=True), *_by_set(study, found, aucs)]
    thin = [named(name) for name, model in found.fitted.items() if model.thin]
    return Section(
        "Combined tests" if len(study.models) > 1 else "Combined test" if study.models else "Validation",
        blocks,
        found,
        answer=_validated(study),
        caution=f"There were too few cases to fit {listing(thin)} reliably." * bool(thin),
        notes=_notes(study),
        quotes=[
            *(one for one in found.quoted if one.test in study.models),
            *aucs.select("auc", having=APPARENT),
        ],
        supplies=[f"TRIPOD+AI {item}" for item in _TRIPOD if study.models],
    )


def _validated(study: Study) -> str:
    if study.split:
        return ""
    names = listing(map(named, study.models), most=3)
    subject = f"The AUCs of {names} were" if len(study.models) > 1 else f"The AUC of {names} was"
    return f"{subject} corrected for optimism, but not validated in new cases."


def _notes(study: Study) -> list[Note]:
    notes = [_LOGISTIC] * bool(study.models)
    if not study.split:
        return [*notes, _INTERNAL, *[_ROUNDED] * any(model.coarse for model in study.models.values())]
    which = f" ({condition(study.split.condition)})" * bool(study.split.condition)
    what = "Models were fitted, and any cut-offs chosen," if study.models else "Any cut-offs were chosen"
    said = f"{what} in the development set alone; accuracy is given for the validation set{which}."
    return [Note(methods=said), *notes]


def _made(study: Study, model: Fitted) -> str:
    truth, left_out = model.fit.truth, int((~model.cases).sum())
    names = listing(map(column, model.predictors), most=_MOST_LISTED)
    gaps = [f"{count(left_out, 'case')}{' in the development set' * bool(study.split)}"] * bool(left_out)
    if study.split and (n := len(study.truth) - len(study.reads(model.name).case)):
        gaps.append(f"{count(n, 'case')} in the validation set")
    return paragraph(
        f"The model for {named(model.name)} used {names}, and was fitted to {count(len(truth), 'case')}, "
        f"including {truth.sum():,} with the disease.",
        f"It left out {listing(gaps)} for a missing predictor." * bool(gaps),
    )


def _thin(model: Fitted) -> str:
    return (
        f"With only {model.events:,} cases in the rarer class for {count(len(model.terms), 'coefficient')}, "
        f"where {ENOUGH_PER_TERM} each are advised (Peduzzi et al., 1996), its odds ratios are unstable."
    ) * model.thin


def _added(found: Models, model: Fitted) -> str:
    if len(model.predictors) == 1:
        return ""
    tests = {column(name): found.get("added_value", model.name, predictor=name) for name in model.predictors}
    shown = [name for name, one in tests.items() if one.p < 1 - found.level]
    rest = [name for name in tests if name not in shown]
    if not shown:
        return "No predictor was shown to add to the others."
    if not rest:
        return "Each predictor added to the others."
    only = f" ({p_clause(tests[rest[0]].p)})" if len(rest) == 1 and tests[rest[0]].exists else ""
    return (
        f"There was evidence of added value for {listing(shown, most=_MOST_LISTED)}, but not for "
        f"{listing(rest, word='or', most=_MOST_LISTED)}{only}."
    )


def _over_its_parts(aucs: Results) -> str:
    """The test that takes the place of DeLong's, where one of two tests is part of the other."""
    tested = [
        f"{p_clause(check.estimate.p)} for {named(one.sides[0])} against {named(one.sides[1])}"
        for one in aucs.quoted
        for check in one.checks
        if check.by == BY_ADDED_VALUE and check.estimate.exists
    ]
    said = f"Where one test was part of the other, the test of added value gave {listing(tested, most=3)}."
    return said * bool(tested)


def _optimism(study: Study, found: Results, aucs: Results, name: str) -> str:
    own = found if study.split else aucs
    corrected, apparent = own.get("auc", name), own.get("auc", name, having=APPARENT)
    if study.split:
        return (
            f"The model’s AUC was {words.stated(corrected, found.level)} in the development set, corrected "
            f"for optimism, and {words.point(aucs.get('auc', name))} in the validation set."
        )
    before, after = words.point(apparent), words.point(corrected)
    change = f"from {before} to {after}" if before != after else "by less than the last digit shown"
    return f"Correcting for optimism moved the model’s AUC {change}."


def _decimals(value: float, figures: int) -> int:
    return max(figures - 1 - floor(log10(abs(value))), 0) if abs(value) > 1e-12 else 0


def _figures(value: float) -> str:
    """Enough to work out a risk from."""
    return number(value, _decimals(value, 5))


def _symbol(study: Study, term: Term) -> str:
    name = column(term.predictor)
    if term.level:
        return f"[{name} is {category(study, term.predictor, term.level)}]"
    return f"ln({name})" if term.logged else name


def _step(study: Study, term: Term) -> str:
    """What an odds ratio is for."""
    name, unit = column(term.predictor), voice().units.get(labelled(term.predictor))
    if term.level:
        level, baseline = (category(study, term.predictor, one) for one in (term.level, term.baseline))
        return f"{name}: {level} against {baseline}"
    return f"{name}{f' ({unit})' * bool(unit)}{', ln' * term.logged}"


def _table(study: Study, found: Models, model: Fitted) -> list[Table]:
    def coefficient(one: Row) -> str:
        digits = max(_decimals(one.se, 2), 3)
        return f"{number(one.value, digits)} ({number(one.se, digits)})"

    name, intercept = model.name, found.get("intercept", model.name)
    ratio, added = f"Odds ratio ({ci(found.level)})", f"Added value, {voice().style.p} value"
    lines, equation = [], _figures(intercept.value)
    for i, term in enumerate(model.terms, start=1):
        one, first = found.of("coefficient", name, term), model.columns(term.predictor)[0] == i
        lines.append(
            {
                "Predictor": _step(study, term),
                "Coefficient (SE)": coefficient(one),
                ratio: words.cell(found.of(ODDS_RATIO, name, term)),
                added: words.p_cell(found.get("added_value", name, predictor=term.predictor)) * first,
            }
        )
        equation += f" {MINUS if one.value < 0 else '+'} {_figures(abs(one.value))} × {_symbol(study, term)}"
    lines.append({"Predictor": "Intercept", "Coefficient (SE)": coefficient(intercept), ratio: "", added: ""})
    note = paragraph(
        f"The predicted risk is 1/(1 + exp({MINUS}L)), where L = {equation}.",
        "A term in square brackets is 1 if true, and 0 if not." * any(term.level for term in model.terms),
        "One unit of a natural logarithm (ln) is a 2.72-fold rise."
        * any(term.logged for term in model.terms),
        "Each odds ratio is adjusted for the other predictors, and a measurement’s is for one unit. Added "
        "value tests each predictor against the model without it, with no adjustment for their number. SE, "
        "standard error.",
    )
    return table(f"The logistic model for {named(name)}.", lines, note=note)


def _by_set(study: Study, found: Results, aucs: Results) -> list[Table]:
    def entry(one: Row | None) -> str:
        return f"{words.cell(one)}; {count(one.n, 'case')}" if one else ""

    lines = [
        {
            "Test": words.heading(test),
            "Development set": entry(found.find("auc", test, **DEVELOPMENT)),
            "Before correction": words.point(one)
            if (one := found.find("auc", test, having=APPARENT))
            else "",
            "Validation set": entry(aucs.find("auc", test)),
        }
        for test in study.tests
    ]
    note = "A combined test’s AUC in the development set is corrected for optimism." * bool(study.models)
    return table(f"AUC ({ci(found.level)}) in each set.", lines, note=note, fold=True)
