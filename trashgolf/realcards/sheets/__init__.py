"""Reading a score sheet. Whatever holds numbers and is not identified is refused.

`rows` or `workbook` turns bytes into rows of cells, and `headers` finds their shape. `across`,
`down` or `lines` labels each score with its round and its player. `rounds` adds those up, and
`totals` checks the sheet's own sums. `reader` runs these steps in order.
"""
