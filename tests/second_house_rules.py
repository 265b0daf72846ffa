"""The house rules that ship, written again from the manual for the second verifier."""


def allowed(game):
    legal = game.legal()
    kept = [move for move in legal if not any(refuses(game, r, *move) for r in game.rules["house"])]
    return kept or legal


def refuses(game, rule, kind, slot):
    down = game.down[game.player]
    if rule["name"] == "keep_face_up":
        return kind == "place" and slot not in down
    if rule["name"] != "opening_flips" or game.phase != "opening":
        return False
    width, size = game.rules["columns"], len(game.layouts[game.player])
    turned = [other for other in range(1, size + 1) if other not in down]
    same_column = [(other - slot) % width == 0 for other in turned]
    return {
        "one_column": not all(same_column),
        "different_columns": any(same_column),
        "different_rows": any((other - 1) // width == (slot - 1) // width for other in turned),
    }[rule["where"]]


def card_total(rules, layout, ranks, counting):
    """`counting` has the points of each card that counts, by its index."""
    bonuses, changed = 0, set()
    for rule in rules["house"]:
        if rule["name"] == "card_points":
            for index in counting.keys() - changed:
                for key in (ranks[index], layout[index]):
                    if key in rule["points"]:
                        counting[index] = rule["points"][key]
                        changed.add(index)
        elif rule["name"] == "four_of_a_kind":
            bonuses += rule["bonus"] * (ranks.count(rule["rank"]) >= 4)
        elif rule["name"] == "wild_cards" and "columns" in rules["matches"]:
            for first in range(rules["columns"]):
                column = range(first, len(layout), rules["columns"])
                tame = {ranks[i] for i in column if not {layout[i], ranks[i]} & {*rule["cards"]}}
                is_mixed = len({ranks[i] for i in column}) > 1
                if is_mixed and len(tame) < 2 and not tame & {*rules["never_cancel"]}:
                    if counting.keys() & {*column}:
                        bonuses += sum(rules["match_points"][rank] for rank in tame)
                    counting = {i: points for i, points in counting.items() if i not in column}
    return bonuses + sum(counting.values())


def settled(game, scores):
    for rule in game.rules["house"]:
        scores = [settled_score(game, rule, scores, seat) for seat in range(game.seats)]
    return scores


def settled_score(game, rule, scores, seat):
    name, own, others = rule["name"], scores[seat], scores[:seat] + scores[seat + 1 :]
    cases = {"beaten": min(others) < own, "beaten_or_tied": min(others) <= own, "always": True}
    pays = seat == game.out and cases.get(rule.get("when"))
    is_lowest = own < min(others) or (own == min(others) and not rule.get("tie_voids"))
    changes = {
        "out_multiplied": (pays, lambda: (own * rule["times"] if own > 0 else own) + rule["plus"]),
        "out_takes_worst": (pays, lambda: max(scores)),
        "lowest_scores": (
            is_lowest and (seat == game.out or not rule.get("only_if_out")),
            lambda: min(own, rule["points"]),
        ),
        "lowest_bonus": (is_lowest, lambda: own + rule["bonus"]),
        "tie_penalty": (own in others, lambda: own + rule["penalty"]),
        "exact_score": (own == rule.get("exactly"), lambda: rule["becomes"]),
        "exact_total": (
            game.totals[seat] + own == rule.get("exactly"),
            lambda: rule["becomes"] - game.totals[seat],
        ),
    }
    applies, score = changes.get(name, (False, None))
    return score() if applies else own


def starter(game, scores):
    winners = [seat for seat, score in enumerate(scores) if score == min(scores)]
    if len(winners) > 1:
        winners = [seat for seat in winners if seat == game.out]
    has_rule = any(rule["name"] == "winner_starts" for rule in game.rules["house"])
    return winners[0] if has_rule and winners else None
