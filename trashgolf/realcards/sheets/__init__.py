"""Reading a score sheet. A row or column of numbers that cannot be identified is an error.

`rows` or `workbook` turns bytes into rows of cells, and `headers` finds their shape. `across`,
`down` or `lines` labels each score with its round and its player. `rounds` adds those up, and
`totals` checks the sheet's own sums. `reader` runs these steps in order.
"""
