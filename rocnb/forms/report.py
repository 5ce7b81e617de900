"""The form for a report: choose a file, confirm its columns, answer questions, and name things."""

from contextlib import suppress
from html import escape
from pathlib import Path

import ipywidgets as ui

from rocnb.errors import InputError
from rocnb.forms import advice, looks, memory, offers
from rocnb.forms.fields import Pairs, Pattern, fields_for
from rocnb.forms.guesses import guess
from rocnb.forms.transfer import Links, Upload
from rocnb.forms.understood import understood
from rocnb.options import OPTIONS, READING, REPORT, ROWS, WORDS, Settings
from rocnb.options.shell import SHELL
from rocnb.reading.examples import catalogue
from rocnb.reading.files import ENDINGS
from rocnb.reading.options import SIDES
from rocnb.reading.sources import data_files
from rocnb.reading.table import Table
from rocnb.reading.two_by_two import APPLY
from rocnb.report import folders
from rocnb.report.question import Question, study_of
from rocnb.report.run import make_report
from rocnb.study import Counts, Study
from rocnb.text import capital, listing

# In view whenever they have something to offer. Any other comes into view once it is asked for or answered.
_COLUMNS = ["truth", "positive", "score", "wide", "ai", "case", "reader", "test"]
_AIMS = ["threshold", "prevalence", "weight"]
_NAMES = [name for topic in (WORDS, REPORT) for name, one in OPTIONS.items() if one.topic == topic]
_KINDS = {"wide": Pattern, "threshold": Pairs, "label": Pairs, "unit": Pairs}
_LISTED = (*offers.FROM_FILE, "join")
_ONE_EACH = (*offers.ROLES, "score", "ignore"), SIDES, ("lower", "higher")
_LINKS = {"Open the report": "report.html", "Download the Word file": "report.docx"}


class Form(looks.Page):
    """A form for `rocnb report`, on the data files in the current folder."""

    def __init__(self) -> None:
        self._new, self._guessed = False, ""
        self._kind: Question | None = None  # as last understood, so that a slip does not rearrange the form
        self._latest, self._tucked = "", set[str]()  # the last field changed; those changed in "More options"
        self._read: tuple[object, Study | Counts] | None = None
        self.fields = fields_for(OPTIONS, self._unless_quiet(self._changed), _LISTED, **_KINDS)
        self.source = ui.Dropdown(layout={"width": "26em"})
        self.upload = Upload(self._uploaded, ",".join(ENDINGS))
        self.preview, self.understood, self.command = ui.HTML(), ui.HTML(), ui.HTML()
        self.questions, self.result = ui.VBox(), ui.VBox()
        self.button = looks.button("Make the report", self._make, button_style="primary")
        self._topics = {one.topic: ui.HTML(f"<b>{capital(one.topic)}</b>") for one in OPTIONS.values()}
        self._places = {place: ui.VBox() for place in ("file", "columns", "aims", "names", "more")}
        file, columns, aims, names, more = self._places.values()
        self._steps = [
            ui.VBox([looks.heading("2. Confirm the columns"), self.preview, columns]),
            ui.VBox(
                [
                    looks.heading("3. Say what was planned, if anything"),
                    aims,
                    looks.heading("4. Name things, as the manuscript should"),
                    names,
                ]
            ),
            ui.Accordion([more], titles=["More options"]),
            ui.VBox([looks.heading("5. Check what was understood, and make the report"), self.understood]),
            ui.VBox([looks.row([self.button]), self.result, self.command]),
        ]
        super().__init__(
            looks.heading("1. Choose the data"), ui.HBox([self.source, self.upload]), file, *self._steps
        )
        self._list_sources()
        self.source.observe(self._unless_quiet(self._new_source), "value")
        self._refresh()
        if known := [one for one in memory.recall() if one in dict(self.source.options).values()]:
            self.source.value = known[-1]

    def settings(self) -> Settings:
        """What the form says now."""
        kind, _, name = self.source.value.partition(":")
        return Settings.of(**{kind: name}, **self._choices())

    def choose(self, answer: advice.Answer) -> None:
        """Give each of these options a value, as a click on an answer does."""
        with self._quietly():
            for name, value in answer:
                self.fields[name].add(value)
                self._make_way(name)
        self._refresh()

    def _choices(self) -> memory.Choices:
        return {name: field.value for name, field in self.fields.items() if field.value}

    @property
    def _path(self) -> str:
        return self.source.value.removeprefix("data:") if self.source.value.startswith("data:") else ""

    def _changed(self, name: str) -> None:
        self._guessed, self._latest = "", name
        if self.fields[name] in self._places["more"].children:
            self._tucked.add(name)
        with self._quietly():
            self._make_way(name)
        self._refresh()

    def _make_way(self, name: str) -> None:
        """A column has one role and a label one meaning, so the latest choice takes it from any other."""
        for other in (one for rivals in _ONE_EACH if name in rivals for one in rivals if one != name):
            for item in filter(self.fields[name].holds, self.fields[other].offered):
                self.fields[other].drop(item)

    def _list_sources(self) -> None:
        stacks = [path for path in sorted(Path().glob("[!.]*/")) if _holds_data(path)]
        with self._quietly():
            self.source.options = [
                ("Choose a file, or an example…", ""),
                *((path.name, f"data:{path.name}") for path in data_files(Path())),
                *((f"Folder: {path.name}", f"data:{path.name}") for path in stacks),
                *((f"Example: {name}", f"example:{name}") for name in catalogue()),
            ]
            self.source.value = ""

    def _uploaded(self, path: Path) -> None:
        self._list_sources()
        if (source := f"data:{path.name}") not in dict(self.source.options).values():
            self.source.options = [*self.source.options, (path.name, source)]  # the reader will say why not
        self.source.value = source

    def _new_source(self, _: object) -> None:
        """Go back to this file's own choices. Failing that, a corrected copy keeps those of the last file."""
        known = memory.recall().get(self.source.value)
        self.preview.value = looks.waiting("Reading the file") if self._path else ""
        looks.show(self._steps[0], True)
        with self._quietly():
            self._new = known is None and not self._fits()
            self._guessed, self._kind, self._latest, self._tucked = "", None, "", set()
            if self._new or known is not None:
                for name, field in self.fields.items():
                    if name in offers.FROM_FILE:
                        field.offer([])
                    field.value = (known or {}).get(name, "")
            beside = [path.name for path in data_files(Path()) if self._path not in ("", path.name)]
            self.fields["join"].offer(beside)
        self._refresh()

    def _fits(self) -> bool:
        """Whether the file has the headings of the one before it, or every column that was chosen there."""
        before = set(self.fields["ignore"].offered)
        chosen = {one for name in offers.COLUMNS for one in before if self.fields[name].holds(one)}
        with suppress(InputError):
            return bool(self._path and before) and (chosen or before) <= {*self._table().names}
        return False

    def _table(self) -> Table:
        return offers.table_of(self._path, self.fields)

    def _refresh(self) -> None:
        """Nothing is emptied meanwhile, which would move what the user is about to click."""
        self.result.children = ()
        question, refusal = None, ""
        try:
            if self._path:
                self._survey()
            if self.source.value:
                self._new = False
                question = Question.of(self._study(), self.settings())  # refuses an option that has no use
                self._kind = question
        except InputError as error:
            refusal = str(error)
        self.questions.children = advice.asked(refusal, self.fields, self.choose) if refusal else ()
        self.button.disabled = question is None
        if question and self._read:
            lines = understood(self._read[1], question.settings, question.template)
            self.understood.value = looks.notice(escape("\n".join(lines)), "success")
            command = escape(question.settings.command())
            self.command.value = (
                f"<details><summary>The same report, from {SHELL} in this folder</summary>"
                f'<code class="mathjax_ignore" style="user-select: all">{command}</code></details>'
            )
            if folder := folders.made(question.settings, self._read[1].intake.checksum):
                self.result.children = _finished(folder, "This report has been made, with these choices.")
        else:
            self.understood.value, self.command.value = "First answer the question above, in orange.", ""
        self._arrange(advice.wanted(refusal, self.fields))
        if self.source.value and not self._new:
            memory.remember(self.source.value, self._choices())

    def _survey(self) -> None:
        """Show the file, guess its columns if it is new, and fill the lists from it."""
        try:
            table = self._table()
        except InputError:
            self.preview.value = ""
            raise
        with self._quietly():
            if self._new:
                self._new, guessed = False, guess(offers.layout_of(table, self.fields))
                for name, value in guessed.items():
                    self.fields[name].value = value
                self._guessed = (
                    listing(f"“{self.fields[name].box.label}”" for name in guessed) if guessed else ""
                )
            check = self._guessed and f" <b>Please check {self._guessed}</b>, guessed from the headings."
            self.preview.value = offers.first_rows(table) + check
            offers.offer(table, self.fields)

    def _study(self) -> Study | Counts:
        """Read again only if the file, or something about how to read it, has changed."""
        settings = self.settings()
        how = [getattr(settings, name) for name in (*READING, "seed", "intervals")]
        key = self.source.value, how, offers.stamps(*settings.data, *settings.join)
        if not self._read or self._read[0] != key:
            self._read = None
            self._read = key, study_of(settings)
        return self._read[1]

    def _arrange(self, asked: list[str]) -> None:
        """Put each field that applies in its step. The one in use stays where it is, with any question."""
        places: dict[str, list[ui.Widget]] = {place: [] for place in self._places}
        more: dict[str, list[ui.Widget]] = {topic: [] for topic in self._topics}
        for name in dict.fromkeys(
            ["truth", *SIDES, *_COLUMNS, *_AIMS, *_NAMES, *OPTIONS] if self.source.value else []
        ):
            if field := self.fields.get(name):
                place = self._place(name, wanted=bool(field.value) or name in asked)
                (more[OPTIONS[name].topic] if place == "more" else places.get(place, [])).append(field)
        places["more"] = [one for topic, each in more.items() if each for one in (self._topics[topic], *each)]
        later = [one for place in ("aims", "names", "more") for one in places[place]]
        for name, field in self.fields.items():
            field.beneath([self.questions] if name == self._latest and field in later else [])
        if self.fields.get(self._latest) not in later:
            places["columns"].append(self.questions)
        for place, widgets in places.items():
            self._places[place].children = widgets
        for step in self._steps:
            looks.show(step, self.source.value)

    def _place(self, name: str, *, wanted: bool) -> str:
        option, kind = OPTIONS[name], self._kind
        counts = kind is not None and isinstance(kind.data, Counts)
        # Naming an algorithm is what makes a study one of algorithms.
        useful = not kind or option.serves(kind.template) or (name == "ai" and not counts)
        useful &= self.fields[name].offered != ()
        if not wanted and (not useful or (counts and name in READING and name not in APPLY.split())):
            return ""
        for place, names in {"columns": _COLUMNS, "aims": _AIMS, "names": _NAMES}.items():
            if name in names:
                return place
        if not wanted or name in self._tucked:
            return "more"
        return "file" if option.topic == ROWS else "columns" if name in READING else "aims"

    def _make(self) -> None:
        self.button.disabled = True
        self.result.children = [ui.HTML(looks.waiting("Making the report"))]
        try:
            done = make_report(self.settings())
            self.result.children = _finished(done.folder, done.answer)
        except Exception as error:  # a button has nowhere else to report a failure
            self.result.children = advice.asked(str(error), self.fields, self.choose)
        self.button.disabled = False


def _finished(folder: Path, said: str) -> list[ui.Widget]:
    """Links to those of a report's files that are still there."""
    files = []
    for label, name in _LINKS.items():
        with suppress(OSError):
            files.append((label, name, (folder / name).read_bytes()))
    where = f"These, the figures and the results are in <b>{escape(str(folder.resolve()))}</b>."
    return [ui.HTML(looks.notice(escape(said), "success")), Links(files), ui.HTML(where)] if files else []


def _holds_data(folder: Path) -> bool:
    """Several data files, which are not the results in a report's folder."""
    return len(data_files(folder)) > 1 and not (folder / "report.html").exists()
