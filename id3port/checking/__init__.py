"""An answer → a verdict.

judge         the answer's own tree, node by node
pruned        whether its leaves and splits agree with pruning
claims        its figures
mistakes      known mistakes, replayed
differences   where two trees part, and why
grading       `check`, and its report
"""
