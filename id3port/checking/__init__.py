"""An answer → a verdict.

court         what is worked out once for all the answers
judge         the answer's own tree, node by node
sentences     what it says of each fault
splits        how the answer's branches part the rows
pruned        whether its leaves and splits agree with pruning
claims        its figures
locating      their nodes, where it does not name them
mistakes      known mistakes, replayed
differences   where two trees part, and why
grading       `check`, and its report
"""
