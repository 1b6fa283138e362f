"""What all the answers to one exercise are held against. It is worked out once for them all."""

from dataclasses import dataclass, replace

import numpy as np

from ..answers.vocabulary import Vocabulary
from ..errors import InputError
from ..exercise import Exercise
from ..replay import Place, Rows
from ..table import Column, Table
from ..text import Wording


def with_ids(table: Table) -> Table:
    """The table with its id column put back, last, so that answers may speak of it."""
    if not table.id_columns:
        return table
    codes: dict[str, int] = {}
    data = np.array([codes.setdefault(table.row_id(row), len(codes)) for row in range(len(table))])
    return replace(
        table, columns=[*table.columns, Column(table.id_columns[-1], tuple(codes), data)]
    )


@dataclass
class Court:
    words: Vocabulary
    root: Place
    say: Wording

    @classmethod
    def of(cls, exercise: Exercise) -> "Court":
        options, table = exercise.growing, with_ids(exercise.table)
        if options.prune and options.max_nodes is not None:
            raise InputError(
                "a tree cannot be judged under both --max-nodes and --prune: once it is pruned, "
                "there is no telling where the limit stopped it"
            )
        held = Rows.all_of(exercise.validation) if options.prune and exercise.validation else None
        ids = frozenset(range(len(exercise.table.columns), len(table.columns)))
        root = Place(Rows.all_of(table), options, held, ids)
        return cls(Vocabulary(table, exercise.wording.class_names), root, exercise.wording)
