"""The account of how a file became a study."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rocnb.text import count, listing, were


@dataclass(frozen=True)
class Intake:
    """What happened between the file and the study, for the report. It never names a case."""

    source: str = ""  # the file's name, without its folder
    checksum: str = ""  # SHA-256 of the file
    provenance: str = ""  # for an example: a sentence giving its source, or saying that it is simulated
    rows: int = 0  # data rows found
    truth_column: str = ""
    positive: tuple[str, ...] = ()  # the labels that meant disease
    negative: tuple[str, ...] = ()
    left_out: Mapping[str, int] = field(default_factory=dict)  # reason -> rows dropped whole
    blank_scores: Mapping[str, int] = field(default_factory=dict)  # test -> results missing in kept rows
    notes: tuple[str, ...] = ()  # one sentence for each recoding, with its count
    in_conditions: tuple[str, ...] = ()  # the columns that rules, or the validation rows, depend on
    private: tuple[str, ...] = ()  # the options whose conditions may name a case

    def account(self) -> str:
        """A sentence on the rows that were left out, if any were."""
        if not (total := sum(self.left_out.values())):
            return ""
        why = listing(f"{reason} (n = {n:,})" for reason, n in self.left_out.items())
        return f"Of {count(self.rows, 'row')} of data, {total:,} {were(total)} left out: {why}."
