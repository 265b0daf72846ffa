"""Scores from a real table: a `layout`, a `sheet`, and `standings`.

A sheet goes from its file to a `page` of lines. `shapes` finds how the page is laid out, and
`grids` or `lines` copy it into a `draft`. The `evening` reads the draft's `cells` and adds them
up, and `totals` checks the table's own sums.
"""
