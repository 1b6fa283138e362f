"""Students' answers → one model. Nothing in an answer is ever evaluated.

model        an answer: a tree, figures, or both
vocabulary   the table's names and values, as people spell them
dicts        nested dicts
outlines     indented outlines, Weka's text and IF-THEN rules
figures      lines of figures, in the order of the text
notation     their names and numbers
subjects     the rows and the attribute that one is about
phrases      figures in words and in tables
text         any mix of these
nodes        linked nodes, and id3port's JSON
matlab       what MATLAB programs save
reader       which of these a file or object is
"""
