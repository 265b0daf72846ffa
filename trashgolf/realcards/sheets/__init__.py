"""Reading a score sheet. Numbers that belong to no known player, round or total raise an error.

`rows` (for text) or `workbook` (for .xlsx) turns bytes into rows of cells, and `headers` works out
how the sheet is arranged. `players_in_columns`, `players_in_rows` or `headerless` then gives each
score its round and its player. `rounds` checks and adds up the rounds, and `totals` checks the
sheet's own sums. `reader` runs these steps in order.
"""
