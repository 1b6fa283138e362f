"""One node at a time. `steps` replays a finished tree this way, and `check` a student's.

subsets      the condition on a branch, and the rows that meet it
candidates   every split of those rows
places       a node, and what the rules say must happen there
reasons      the same in words
"""

from .candidates import SCORES, Candidates
from .places import Place, replay
from .subsets import KNOWN, Rows, Test

__all__ = ["KNOWN", "SCORES", "Candidates", "Place", "Rows", "Test", "replay"]
