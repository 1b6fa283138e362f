"""Files → cells → a table.

sources, text, matfile   a file or Python object → a `Sheet` of cells
cells                    how cells are stored
frame, ids               where the table lies in the sheet, its header and its row ids
columns                  one column of cells → numbers or categories
tables, notes            `read_table`, and what it says about how it read
matching                 `read_like`, for rows to classify
matrices                 the same two for the estimator
"""
