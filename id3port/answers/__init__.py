"""Students' answers → one model. Nothing in an answer is ever evaluated.

model        an answer: a tree, figures, or both
vocabulary   the table's names and values, as people spell them
dicts        nested dicts
outlines     indented outlines, Weka's text and IF-THEN rules
figures      lines and tables of figures
matlab       what MATLAB programs save
reader       which of these a file or object is
"""
