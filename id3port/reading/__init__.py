"""Files → cells → a table.

sources                  a file or Python object → a `Sheet` of cells
text, workbooks, matfile the kinds of file
cells                    how cells are stored
frame, headers, ids      where the table lies in the sheet, its header and its row ids
columns                  one column of cells → numbers or categories
tables, notes            `read_table`, and what it says about how it read
matching, unheaded       `read_like`, for rows to classify
matrices                 the same two for the estimator
"""
