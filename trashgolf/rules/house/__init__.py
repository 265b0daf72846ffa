"""House rules as data: their classes and names, their settings, and their JSON and text.

`engine/house/` runs their hooks, and the package `trashgolf.house` has the rules that ship.
"""
