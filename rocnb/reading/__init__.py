"""From files, through one grid of cells, to a Study or Counts. `read` runs these steps in turn.

Every row, column and value is accounted for. Where the table could mean two things that change the answer,
a step adds to the `questions`, which are all asked at the end. `hints` are what headings suggest.

1. `files` opens any format as a `Grid`: `delimited`, `workbook` (with its `marks`), `labelled`, `programs`.
2. `table` finds the `Table` in the grid, with `header` and `margins`. `sources` stacks several, and `join`
   adds columns.
3. `layout` gives each `Column` its role. `two_by_two`, `wide` (with `bystanders`) and `tallies` each know
   one shape of table.
4. Rows become cases: `summaries` go, `twins` are asked about, `scattered` entries are gathered, and
   `selection` applies `conditions`.
5. `assemble` makes the study from its `cases` (with `identifiers`), `truth` and `scores` (with `strays`), on
   the `scales` that were declared, and with its `covariates` (with `measurements`), `calls` and `findings`.
   `derived` adds the tests that are made from other columns, and `validation` holds rows out.
6. `checks` asks about a study that cannot be what its author meant.

`cells`, `numbers` and `missing` say what a cell means, and `owners` which rows go together, for every step.
"""
