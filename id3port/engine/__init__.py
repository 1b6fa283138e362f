"""The engine behind `grow`. It splits all the nodes of a level at once, so numpy does the loops.

level    the nodes that are open, and the rows in them
search   every attribute's best split at every open node
growth   choosing, branching, and putting the levels together
"""
