"""Which rows are analysed: several files, joins, conditions, counts, hidden rows and scattered entries."""

import locale
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
import xlwt
import yaml
from odf import opendocument, style, table, text
from support import ROOT, auc_of, refusal, results, run

import rocnb

RNG = np.random.default_rng(5)
TRUTH = np.arange(40) % 2
STUDY = pd.DataFrame(
    {
        "id": range(1, 41),
        "truth": TRUTH,
        "score": np.round(RNG.normal(10 + 2 * TRUTH), 1),
        "age": RNG.integers(40, 80, 40),
    }
)


def same(study, known=STUDY):
    return (list(study.truth), list(study.score)) == (list(known.truth), list(known.score))


def notes(study):
    return " ".join(study.intake.notes)


def save(folder, **frames):
    folder.mkdir(exist_ok=True)
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return folder


def test_each_file_of_a_folder_is_a_reader(tmp_path):
    reads = {name: STUDY.assign(score=STUDY.score + RNG.normal(size=40)) for name in ("Ann", "Bo")}
    folder = save(tmp_path / "class", **reads)
    STUDY[::-1].rename(columns=str.upper).to_excel(folder / "Cy.xlsx", index=False, startrow=2)
    for other in ("~$Cy.xlsx", ".hidden.csv", "photo.png"):
        (folder / other).write_bytes(b"\0")
    study = rocnb.read(folder)
    assert (study.readers, len(study.truth)) == (("Ann", "Bo", "Cy"), 40)
    assert list(study.reads("score", "Cy").score) == list(STUDY.score)
    assert rocnb.read(folder, test="file").tests == ("Ann", "Bo", "Cy")

    save(folder, Di=STUDY.assign(score=STUDY.score.astype(object).where(STUDY.id != 3, "3-4")))
    assert '"Di.csv", row 4, column' in refusal(folder)
    save(folder, Di=STUDY.rename(columns={"score": "result"}))
    assert 'no column "score" in "Di"' in refusal(folder)
    assert "named alike" in refusal([folder / "Ann.csv"] * 2)
    assert "holds no data file" in refusal(save(tmp_path / "empty"))


@pytest.mark.parametrize("numbers", [range(22, 41), range(1, 20)])
def test_files_of_different_patients_are_not_readers(tmp_path, numbers):
    folder = save(tmp_path, north=STUDY[:21], south=STUDY[21:].assign(id=numbers))
    assert "--ignore file" in refusal(folder)
    assert same(rocnb.read(folder, ignore="file"))
    assert rocnb.read(folder, group="file").groups == ("north", "south")


def test_a_join_counts_what_has_no_match():
    truth = pd.DataFrame({"ID": [f"{i:03}" for i in range(3, 46)], "truth": np.arange(2, 45) % 2})[::-1]
    study = rocnb.read(STUDY.drop(columns="truth"), join=truth)
    assert same(study, STUDY[2:]) and study.intake.left_out == {"no reference-standard result": 2}
    assert "2 cases in the data had no match there, and 5 there had none" in notes(study)
    assert same(rocnb.read(STUDY.drop(columns="truth"), join=truth.rename(columns={"ID": "MRN"})), STUDY[2:])


def test_a_join_that_could_mean_two_things():
    data, truth = STUDY.drop(columns="truth"), STUDY[["id", "truth"]]
    assert same(rocnb.read(data, join=pd.concat([truth, truth]).assign(age=0)))
    assert "two rows for one" in refusal(data, join=pd.concat([truth, truth[:1].assign(truth=1)]))
    assert "disagree in 40 rows" in refusal(STUDY, join=truth.assign(truth=1 - TRUTH))
    assert "No row" in refusal(data, join=truth.assign(id=truth.id + 100))
    assert "--case" in refusal(data, join=truth.rename(columns={"id": "x"}))


TABLE = STUDY.assign(
    **{
        "PI-RADS": np.arange(40) % 5 + 1,
        "PSA (ng/mL)": ["<0.5", None, *range(2, 40)],
        "site": ["Head and neck", "chest", "O'Neill", "chest (old)"] * 10,
        "seen": pd.date_range("2024-01-01", periods=40),
    }
)
PSA = pd.to_numeric(TABLE["PSA (ng/mL)"].replace("<0.5", 0.2))


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("age>=60", TABLE.age >= 60),
        (
            "pi_rads >= 4 or (PI-RADS ≥ 3 AND age < 60)",
            (TABLE["PI-RADS"] >= 4) | ((TABLE["PI-RADS"] == 3) & (TABLE.age < 60)),
        ),
        ("age < 50 or age > 60 and id > 20", (TABLE.age < 50) | ((TABLE.age > 60) & (TABLE.id > 20))),
        ("site = head and neck or site = chest (old)", TABLE.site.isin(["Head and neck", "chest (old)"])),
        ("(site != O'Neill)", TABLE.site != "O'Neill"),
        ("'site' <> \"chest\"", TABLE.site != "chest"),
        ("PSA (ng/mL) < 20", PSA < 20),
        ("PSA (ng/mL) > 20 or id <= 10", (PSA > 20) | (TABLE.id <= 10)),
        ("PSA (ng/mL) > 0,1", PSA > 0.5),
        ("seen >= 2024-01-11", TABLE.id > 10),
        (["id > 4", "id <= 30"], TABLE.id.between(5, 30)),
    ],
)
def test_conditions(condition, kept):
    study = rocnb.read(TABLE, where=condition)
    assert same(study, TABLE[kept])
    assert (study.intake.rows, sum(study.intake.left_out.values())) == (40, (~kept).sum())


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("site = chets", 'Did you mean "chest"'),
        ("agee > 4", 'Did you mean "age"'),
        ("age > 400", "No row meets"),
        ("age", "needs a column, then"),
        ("(age > 4", "closing bracket"),
        ("age >", "needs a value"),
        ("site > 3", "is not a number"),
        ("40 < age < 60", "Put the column first"),
        ("__import__('os').getcwd() = 1", "no column"),
        ("(" * 500, "needs"),
    ],
)
def test_faulty_conditions(condition, said):
    assert said in refusal(TABLE, where=condition)


def test_a_condition_gives_away_no_identifier():
    intake = rocnb.read(TABLE, where=["id != 17", "PSA (ng/mL) != 9"]).intake
    assert "17" not in repr(intake) and intake.left_out["not meeting a condition on “id”"] == 1


def test_a_condition_sees_what_was_typed_once_for_a_case():
    second = STUDY.assign(reader="R2", truth=None, age=None)
    study = rocnb.read(pd.concat([STUDY.assign(reader="R1"), second]), where="reader = R2 and age >= 60")
    assert same(study, STUDY[STUDY.age >= 60])


def test_results_from_several_visits_become_one_paired_case():
    visits = [
        STUDY[["id", "age"]],
        STUDY[["id", "score"]],
        STUDY[["id"]].assign(mri=STUDY.score * 2),
        STUDY[["id", "truth"]],
    ]
    study = rocnb.read(
        pd.concat(visits).sort_values("id", kind="stable"), score=["score", "mri"], where="age >= 60"
    )
    assert same(study.only(tests=("score",)), STUDY[STUDY.age >= 60]) and len(study.score) == 2 * len(
        study.truth
    )


def test_a_lesion_does_not_borrow_the_truth_of_another():
    lesions = STUDY.assign(id=np.arange(40) // 2).astype({"truth": float})
    lesions.loc[0, "score"] = lesions.loc[1, "truth"] = lesions.loc[5, "truth"] = np.nan
    assert same(rocnb.read(lesions, cluster="id"), lesions.dropna())


def test_a_patient_typed_only_on_their_first_row():
    assert "--cluster id" in refusal(STUDY.assign(id=STUDY.id.where(STUDY.id % 3 == 1)))


@pytest.mark.parametrize("name", ["eye code", "Akte", "name"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_repeated_identifier_under_any_name(name, shuffled):
    labels = {
        "eye code": STUDY.id + 500,
        "Akte": RNG.integers(10**5, 10**7, 40),
        "name": ["".join(RNG.choice(list("abcdefg"), 7)) for _ in range(40)],
    }
    rows = (
        STUDY.drop(columns="id")
        .assign(**{name: labels[name]})
        .loc[np.repeat(range(40), RNG.integers(1, 4, 40))]
    )
    rows = rows.assign(score=rows.score + RNG.normal(size=len(rows)))
    assert "--cluster" in refusal(rows.sample(frac=1, random_state=1) if shuffled else rows)


def test_counts_by_site_and_by_patient():
    counts = pd.DataFrame(
        {
            "truth": [0, 0, 1, 1] * 3,
            "score": [0, 1] * 6,
            "site": np.repeat(list("abc"), 4),
            "Anzahl": [9, 2, 1, 8, 7, 3, 2, 6, 5, 1, 1, 4],
        }
    )
    assert "49 cases and not 12" in refusal(counts)
    study = rocnb.read(counts, count="Anzahl", where="site != c")
    assert (len(study.truth), study.intake.rows, study.intake.left_out) == (
        38,
        49,
        {"not meeting “site != c”": 11},
    )
    assert len(rocnb.read(counts, count="none").truth) == 12
    assert list(np.bincount(rocnb.read(counts, count="Anzahl", cluster="site").cluster)) == [20, 18, 11]
    assert "not a number of cases" in refusal(counts.assign(Anzahl=1.5), count="Anzahl")


def test_an_spss_weight_is_found_past_long_text(tmp_path):
    pyreadstat.write_sav(STUDY.assign(note="x" * 20, w=2, last=3), str(path := tmp_path / "a.sav"))
    assert len(rocnb.read(path).truth) == 40
    data = bytearray(path.read_bytes())
    data[76] = 8  # four numbers, then three slots of text
    path.write_bytes(data)
    assert len(rocnb.read(path).truth) == 80
    assert len(rocnb.read(path, count="none").truth) == 40


def test_subtotals_and_a_summary_beside_the_data(tmp_path):
    blocks = []
    for site, part in STUDY.assign(site=np.repeat(["A", "B"], 20)).groupby("site"):
        blocks += [part, pd.DataFrame({"site": [f"{site} Average"], "truth": 1, "score": part.score.mean()})]
    assert same(rocnb.read(pd.concat(blocks)))
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        STUDY.to_excel(book, index=False)
        STUDY.groupby("truth").score.mean().to_excel(book, startcol=5)
    assert same(rocnb.read(path))
    means = STUDY.groupby("truth").score.mean().reset_index().to_csv(index=False, header=False)
    lines = [*STUDY[["truth", "score"]].to_csv(index=False).splitlines(), "", *means.splitlines()]
    for ending, row in ("\n", 43), ("\r\r\n", 85):  # the second is a common slip of scripts on Windows
        (path := tmp_path / "a.csv").write_text(ending.join(lines), newline="")
        assert f"2 rows, starting at row {row}" in refusal(path)


ROWS = [list(STUDY.columns), *STUDY.astype(object).to_numpy().tolist()]


def test_hidden_and_struck_rows_of_older_workbooks(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for (i, j), cell in np.ndenumerate(np.array(ROWS, dtype=object)):
        sheet.write(i, j, cell, xlwt.easyxf("font: struck_out on" if i == 2 else ""))
    sheet.row(1).hidden = True
    book.save(tmp_path / "a.xls")

    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    struck = style.Style(name="struck", family="table-cell")
    struck.addElement(style.TextProperties(textlinethroughstyle="solid"))
    document.automaticstyles.addElement(struck)
    for i, row in enumerate(ROWS):
        sheet.addElement(line := table.TableRow(visibility="filter" if i == 1 else "visible"))
        for value in row:
            line.addElement(
                cell := table.TableCell(valuetype="string", **{"stylename": struck} if i == 2 else {})
            )
            cell.addElement(text.P(text=str(value)))
    document.spreadsheet.addElement(sheet)
    document.save(tmp_path / "a.ods")
    for name in ("a.xls", "a.ods"):
        assert "2 things to settle" in refusal(tmp_path / name)
        study = rocnb.read(tmp_path / name, hidden="skip")
        assert same(study, STUDY[2:]) and list(study.intake.left_out.values()) == [1, 1]
        assert same(rocnb.read(tmp_path / name, hidden="keep"))
    binary = rocnb.read(ROOT / "tests" / "fixtures" / "field" / "hidden_rows.xlsb", hidden="skip")
    assert list(binary.score) == [i + 0.5 + 3 * (i % 2) for i in range(12) if i not in (2, 7)]


@pytest.mark.parametrize("saved", [False, True])
def test_formulas_count_only_if_they_were_worked_out_and_are_used(tmp_path, saved):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(ROWS):
            sheet.write_row(i, 0, [*row, "=1+1" if i else "twice"])
            if 0 < i < 4:
                sheet.write_formula(i, 2, f"={row[2]}", value=row[2] if saved else 0)
    assert same(rocnb.read(path)) if saved else "3 formulas have no saved value" in refusal(path)


def test_every_question_is_asked_at_once(tmp_path):
    data = pd.concat([STUDY, STUDY[:5].assign(score=999), STUDY[5:7].assign(score="QNS"), STUDY[7:20]])
    data = data.assign(truth=data.truth + 1, iron=30 - 9 * data.truth + np.arange(len(data)) % 7)
    data.to_excel(path := tmp_path / "a.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    book.active.row_dimensions[2].hidden = True
    book.save(path)
    given = {"score": ["score", "iron"]}
    message = refusal(path, **given, threshold="score=300")
    for remedy in (
        "--hidden skip",
        "--positive 2",
        '"2" means disease, lower results of "iron"',
        '--missing "score=999"',
        "--missing QNS",
        "--cluster id",
        "--threshold 300 lies beyond",
    ):
        assert remedy in message
    study = rocnb.read(
        path, **given, hidden="skip", positive=2, lower="iron", missing=["score=999", "QNS"], cluster="id"
    )
    assert study.intake.blank_scores == {"score": 7}


def test_a_bare_code_leaves_the_classes_and_groups_alone():
    data = STUDY.assign(score=STUDY.score.where(STUDY.id > 4, 0), group=STUDY.id % 3)
    study = rocnb.read(data, missing=0)
    assert same(study, STUDY[4:]) and set(study.groups) == {"0", "1", "2"}
    assert "not recorded" in rocnb.read(data, missing=[0, "group=0"]).groups
    assert same(
        rocnb.read(STUDY.assign(truth=STUDY.truth.where(STUDY.id > 4, 9)), missing="truth=9"), STUDY[4:]
    )


def test_a_code_inside_the_range_of_a_skewed_marker():
    marker = np.round(np.exp(RNG.normal(4 + np.arange(200) % 2, 1.3)), 1)
    data = pd.DataFrame({"truth": np.arange(200) % 2, "score": marker})
    assert len(rocnb.read(data.assign(score=[99, 999, *marker[2:]])).truth) == 200
    assert "--missing 99;" in refusal(data.assign(score=[99] * 5 + [*marker[5:]]))


def test_dashes_and_lists():
    calls = STUDY.assign(score=["neg", "pos", "-", "pos"] * 10)
    assert "--missing none" in refusal(calls)
    assert [len(rocnb.read(calls, missing=code).truth) for code in ("-", "none")] == [30, 40]
    assert "empty cell means a negative" in refusal(STUDY.assign(score=[None, "yes"] * 20))
    ratings = STUDY.assign(score=["2", "4", "3", "5"] * 9 + ["1", "4,3", "2", "5,2"])
    assert "could be 4.3 or a list" in refusal(ratings)
    assert rocnb.read(ratings, missing="none").score[-1] == 5.2


def test_noise_is_removed_but_not_a_models_certainty():
    single = STUDY.assign(score=[f"{x:.9g}" for x in np.float32(STUDY.score)])
    assert same(rocnb.read(single))
    assert list(rocnb.read(STUDY[:4].assign(score=[0.1 + 0.2 - 0.3, 0.1 + 0.2, 0.2, 0.7])).score) == [
        0,
        0.3,
        0.2,
        0.7,
    ]
    ratios = rocnb.read(STUDY[:4].assign(score=[1 / 3, 0.1 / 0.3, 1.05 / 7, 0.9])).score
    assert ratios[0] == ratios[1] and ratios[2] == 0.15
    sure = [1e-30, 1e-20, 0.123456789, 1 - 1e-13, 1 - 1e-15, 1]
    assert list(rocnb.read(STUDY[:6].assign(score=sure)).score) == sure


def test_a_reader_who_used_the_scale_backwards():
    reads = pd.concat(
        [
            STUDY.assign(reader=name, score=STUDY.score * sign)
            for name, sign in zip("abcd", (1, 1, 1, -1), strict=True)
        ]
    )
    assert '"d" gave lower results' in refusal(reads)
    assert auc_of(rocnb.read(reads, higher="score")) < auc_of(rocnb.read(STUDY))


def test_a_mean_of_the_readers_is_no_reader():
    wide = STUDY[["id", "truth"]].assign(
        **{name: RNG.integers(1, 4, 40) + 2 * TRUTH for name in ("Ann", "Bo", "Cy")}
    )
    assert "--ignore Schnitt" in refusal(
        wide.assign(Schnitt=wide[["Ann", "Bo", "Cy"]].mean(axis=1).round(1)), wide="{reader}"
    )


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Dvořák"), ("cp1251", "балл"), ("cp932", "診断")])
def test_the_machines_own_code_page_and_any_other(tmp_path, monkeypatch, encoding, name):
    STUDY.rename(columns={"score": name}).to_csv(path := tmp_path / "a.csv", index=False, encoding=encoding)
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")
    assert "--encoding" in refusal(path, score=name)
    assert same(rocnb.read(path, score=name, encoding=encoding))
    assert all("--encoding" in refusal(path, encoding=wrong) for wrong in ("utf-8", "klingon", "hex"))
    monkeypatch.setattr(locale, "getencoding", lambda: encoding)
    assert same(rocnb.read(path, score=name))


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.sas7bdat", bytes(99), "a SAS file"),
        ("a.parquet", b"PAR1", "Parquet"),
        ("a.RDS", b"\x1f\x8b", "an R data file"),
        ("a.lrc", b"Title\n0\n", ".lrc"),
        ("a.xls", b"<html><table>", "a web page"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.sav", bytes(8) + b"ENCRYPTEDSAV", "password"),
    ],
)
def test_other_formats_are_named(tmp_path, name, data, said):
    (tmp_path / name).write_bytes(data)
    assert said in refusal(tmp_path / name)


def test_content_decides_the_format(tmp_path):
    STUDY.to_excel(tmp_path / "a.xlsx", index=False)
    assert same(rocnb.read((tmp_path / "a.xlsx").rename(tmp_path / "a.csv")))
    with zipfile.ZipFile(tmp_path / "b.xlsx", "w") as archive:
        archive.writestr("word/document.xml", "")
    assert "cannot be read as a workbook" in refusal(tmp_path / "b.xlsx")


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("quote", ['"', ""])
def test_r_row_names(tmp_path, separator, quote):
    header = separator.join(f"{quote}{name}{quote}" for name in ("age", "truth", "score"))
    lines = [
        separator.join([f"{quote}{row.id:.0f}{quote}", f"{row.age:.0f}", f"{row.truth:.0f}", str(row.score)])
        for row in STUDY.itertuples()
    ]
    (path := tmp_path / "a.txt").write_text("\n".join([header, *lines]))
    assert same(rocnb.read(path))


def test_a_separator_that_ends_each_row_is_no_row_name(tmp_path):
    header, *lines = STUDY.to_csv(index=False).splitlines()
    (path := tmp_path / "a.csv").write_text("\n".join([header, *(line + "," for line in lines)]))
    assert same(rocnb.read(path))


def test_a_report_from_several_files_is_made_again_from_its_settings(tmp_path):
    save(
        tmp_path / "data",
        north=STUDY[:20].drop(columns="truth"),
        south=STUDY[20:].drop(columns="truth"),
        histology=STUDY[["id", "truth"]],
    )
    options = [
        "--join",
        "data/histology.csv",
        "--ignore",
        "file",
        "--where",
        "age >= 50",
        "--prevalence",
        "5",
        "--level",
        "90",
    ]
    done = run("report", "data/north.csv", "data/south.csv", *options, cwd=tmp_path)
    assert "Took --prevalence as 5% and --level as 90%." in done.stdout, done.stderr
    stored = yaml.safe_load((tmp_path / "north-report" / "settings.yaml").read_text(encoding="utf-8"))
    assert (stored["data"], stored["join"]) == (
        ["../data/north.csv", "../data/south.csv"],
        "../data/histology.csv",
    )
    assert "not meeting “age &gt;= 50”" in (tmp_path / "north-report" / "report.html").read_text(
        encoding="utf-8"
    )
    assert (
        run(
            "report", "data", "--settings", "north-report/settings.yaml", "-o", "again", cwd=tmp_path
        ).returncode
        == 0
    )
    pd.testing.assert_frame_equal(results(tmp_path / "north-report"), results(tmp_path / "again"))
    assert results(tmp_path / "again").n[0] == (STUDY.age >= 50).sum()


@pytest.mark.parametrize(
    "command", ["plan --sensitivity 0.9 --precision 5", "check --tp 9 --fn 1 --fp 2 --tn 8"]
)
def test_every_command_reads_a_percentage_by_one_rule(command):
    said = {typed: run(*command.split(), "--prevalence", typed) for typed in ("5", "5%", "0.05", "0.5", "1")}
    assert len({said[typed].stdout[-300:] for typed in ("5", "5%", "0.05")}) == 1
    assert "--prevalence as 50%" in said["0.5"].stdout and "--prevalence as 5%" in said["5"].stdout
    assert "write 1%" in said["1"].stderr


CROSSED = pd.DataFrame({"truth": np.repeat([0, 1], 5), "score": [1, 2, 3, 4, 5] * 2})
COUNTED = [33, 16, 6, 11, 2, 3, 2, 7, 11, 33]


@pytest.mark.parametrize(
    ("name", "values"),
    [("age", COUNTED), ("Anzahl", [*COUNTED[:9], "<5"]), ("share", np.divide(COUNTED, 124))],
)
def test_a_cross_table_is_asked_about_though_its_counts_are_odd(name, values):
    assert f"--count {name}" in refusal(CROSSED.assign(**{name: values}))


@pytest.mark.parametrize("form", ["numbers with gaps", "names", "typed once"])
def test_lesions_of_both_kinds_under_a_foreign_heading(form):
    rng = np.random.default_rng(1)
    patient = np.repeat(np.sort(rng.choice(70, 50, replace=False)), rng.integers(1, 4, 50))
    patient = pd.Series(patient - patient[0] + 1)
    labels = {
        "numbers with gaps": patient,
        "names": patient.map(lambda i: "Ka" + chr(97 + i // 26) + chr(97 + i % 26)),
        "typed once": patient.map("Z{}".format).mask(patient.duplicated()),
    }
    truth = rng.integers(0, 2, len(patient))
    assert "--cluster Paciente" in refusal(
        pd.DataFrame({"Paciente": labels[form], "truth": truth, "score": rng.normal(truth)})
    )


@pytest.mark.parametrize("where", ["no identifier", "among names", "under each block"])
def test_means_with_no_word_to_show_them(where):
    data = STUDY.assign(
        score=np.round(STUDY.score + STUDY.age / 37, 2),
        id=[f"Ka{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(40)],
    )
    means = data.groupby("truth").score.mean().round(4 if where == "under each block" else 2).reset_index()
    tables = {
        "no identifier": pd.concat([data.assign(id=range(40)), means]),
        "among names": pd.concat([data, means.assign(id=["Mittel gesund", "Mittel krank"])]),
        "under each block": pd.concat([data, means]).sort_values("truth", kind="stable")[["truth", "score"]],
    }
    assert "sum, mean or spread" in refusal(tables[where])


def test_a_labelled_code_and_a_filter_in_spss(tmp_path):
    data = pd.DataFrame(
        {"truth": TRUTH, "rating": np.where(STUDY.id > 36, 5, 1 + 2 * TRUTH + STUDY.id // 2 % 2)}
    )
    labels = {"rating": {1: "normal", 2: "benign", 3: "suspicious", 4: "malignant", 5: "not assessed"}}
    pyreadstat.write_sav(
        data.assign(**{"filter_$": 1.0 * (STUDY.id > 2)}),
        str(path := tmp_path / "a.sav"),
        variable_value_labels=labels,
    )
    assert "--missing 5" in refusal(path) and "--hidden skip" in refusal(path)
    assert len(rocnb.read(path, missing=5, hidden="skip").truth) == 34


def test_a_code_does_not_meet_a_condition():
    data = STUDY.assign(age=STUDY.age.where(STUDY.id > 4, 999))
    assert '--missing "age=999"' in refusal(data, where="age >= 50")
    for code in (999, "age=999"):
        assert same(rocnb.read(data, where="age >= 50", missing=code), STUDY[4:].query("age >= 50"))


def test_small_things_that_people_do(tmp_path):
    spelt = pd.concat([STUDY.assign(id=STUDY.id.map(form.format), test=form) for form in ("P{}", "P-{:02}")])
    assert len(rocnb.read(spelt).truth) == 40
    assert "exact copy" in refusal(save(tmp_path, a=STUDY, b=STUDY), ignore="file")
    assert "fill it down" in refusal(
        STUDY.sort_values("truth").assign(truth=[0, *[None] * 19, 1, *[None] * 19])
    )
    rating = 1 + 2 * TRUTH + STUDY.id // 2 % 2
    assert list(rocnb.read(STUDY.assign(score=rating.map("PI-RADS {}".format))).score) == list(rating)
    for pair in (["-", "positiv"], ["Not detected", "Detected"]):
        assert list(rocnb.read(STUDY.assign(score=pair * 20)).score) == list(TRUTH)


@pytest.mark.parametrize("word", ["n/a", "NA", "#N/A", "NaN"])
@pytest.mark.parametrize("role", ["case", "cluster"])
def test_a_word_for_missing_is_not_taken_for_an_identifier(role, word):
    table = pd.read_csv(ROOT / "data" / "simulated-readers.csv", dtype=str)
    table = table.assign(cluster=table.case)
    table.loc[table.case == table.case[0] if role == "cluster" else 0, role] = word
    assert f'row 1, column "{role}": "{word}" names no {role}' in refusal(table)


def test_a_case_with_the_initials_na_is_read():
    names = [first + last for first in "LMNO" for last in "ABCDE"]
    rows = [(name, i % 2, test, i % 2 + i % 3) for i, name in enumerate(names) for test in ("CT", "MRI")]
    assert len(rocnb.read(pd.DataFrame(rows, columns=["case", "truth", "test", "score"])).truth) == 20


def test_a_long_table_is_searched_for_subtotals_as_a_short_one_is(tmp_path):
    rng, lines = np.random.default_rng(0), ["case,truth,score"]
    for truth in (0, 1):
        scores = rng.normal(5 + truth, size=60_000).round(1)
        lines += [f"{truth * 60_000 + i + 1},{truth},{score}" for i, score in enumerate(scores)]
        lines.append(f"Subtotal,{truth},{scores.sum():.1f}")
    (tmp_path / "long.csv").write_text("\n".join(lines))
    study = rocnb.read(tmp_path / "long.csv")
    assert len(study.truth) == 120_000 and study.score.max() < 20


def test_a_long_table_is_searched_for_counts_as_a_short_one_is(tmp_path):
    rng = np.random.default_rng(0)
    lines = [f"{truth},{i / 10},{rng.integers(1, 9)}" for truth in (0, 1) for i in range(12_000)]
    (tmp_path / "long.csv").write_text("\n".join(["truth,score,tamaño", *lines]), encoding="utf-8")
    with pytest.raises(rocnb.InputError, match="may count the cases in each row"):
        rocnb.read(tmp_path / "long.csv")
