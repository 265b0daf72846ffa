// What Python sends to the pages. Only the type checker reads this file.

// From pictures.py. A spot is "stock", "discard", "held" or "SEAT:SLOT".
/**
 * `stateClasses` has any of "up", "matched", "new" and "missing". `seenBy` says who has seen a face-down card.
 * @typedef {[slotNumber: number, card: string | null, stateClasses: string, seenBy?: "owner" | "all" | null]} SlotPicture
 * @typedef {{ rows: SlotPicture[][], status: string, badge: string | null }} SeatPicture
 *
 * @typedef {object} TablePicture
 * @property {number} round
 * @property {SeatPicture[]} seats
 * @property {number} stock_size
 * @property {string | null} [top_discard]
 * @property {number | null} [holder_seat] The seat that has a card in hand.
 * @property {string | null} [held_card] That card, if it may be seen.
 * @property {number | null} [seat_to_act]
 * @property {number | null} [last_mover] The seat that made the last move, or else the seat to act.
 * @property {[from: string, to: string][]} card_movements The spots of each card that the last move moved.
 *
 * @typedef {object} RulesPicture
 * @property {string} how_to_play
 * @property {string} how_to_win
 * @property {string} how_to_score
 * @property {string[]} paragraphs
 * @property {string} total_label Such as "total" or "hand size".
 * @property {Record<string, string>} rank_reminders By rank, such as "wild".
 */

// From viewer.py.
/**
 * @typedef {object} Verdict The analysis of one choice.
 * @property {number} player
 * @property {string} text
 * @property {string} [ranked_moves_text] The best moves, with their values.
 * @property {string} [mark] "inaccuracy", "mistake" or "blunder".
 * @property {number} [loss]
 * @property {number[]} [severity] A sort key.
 * @property {string} [summary] Its text in the list of costly choices.
 * @property {{ description: string, spot: string | null }} [played]
 * @property {{ description: string, spot: string | null }} [better]
 * @property {string} [reason]
 *
 * @typedef {object} StepDetails
 * @property {number[]} seat_picture_indexes
 * @property {string} kind
 * @property {number} action_count
 * @property {string} text
 * @property {Record<string, string>} [text_by_seat] For seats that saw less than `text` tells, and for "onlooker".
 * @property {string[]} [working]
 * @property {Verdict} [verdict]
 * @typedef {Omit<TablePicture, "seats"> & StepDetails} Step
 *
 * @typedef {object} ViewerData
 * @property {string[]} names
 * @property {number | null} viewpoint_seat Set if the page holds only what that seat saw.
 * @property {boolean} has_all_cards
 * @property {boolean} opens_with_all_cards
 * @property {RulesPicture} rules
 * @property {string} caveat What to know before trusting the result.
 * @property {Step[]} steps
 * @property {SeatPicture[]} seat_pictures
 * @property {number[][]} scores
 * @property {number[][]} totals
 * @property {[roundsPlayed: number, chance: number][][]} win_chances By seat.
 * @property {boolean} is_over
 * @property {boolean} is_cut_short
 * @property {string} result
 * @property {boolean} is_analysed
 * @property {string[][] | null} skill_and_luck_rows By seat: loss, skill, luck and margin.
 */

// From server/home_form.py.
/**
 * @typedef {{ key: string, description: string, choices: string[] }} RuleField
 * @typedef {{ rules: RulesPicture, values: Record<string, string> }} RulesForm
 * @typedef {{ key: string, value: string | null, choices: string[] }} SettingField
 * @typedef {{ name: string, summary: string, settings: SettingField[] }} HouseRuleChoice
 * @typedef {{ option_fields: RuleField[], house_rules: HouseRuleChoice[], presets: (RulesForm & { name: string | null, summary: string })[] }} GameChoices
 * @typedef {{ games: Record<string, GameChoices>, bot_names: string[] }} SetupChoices
 */

// From server/updates.py and server/turn_pictures.py.
/**
 * @typedef {{ move?: string, description?: string | null, is_highlighted?: boolean, refusal_reason?: string | null }} TapAction
 * @typedef {{ prompt: string, tap_actions: Record<string, TapAction>, buttons: string[], has_choice: boolean }} Turn
 *
 * @typedef {object} SeatState
 * @property {string} name
 * @property {string} label
 * @property {boolean} is_person
 * @property {string | null} bot
 * @property {boolean} is_away
 * @property {boolean} is_host
 * @property {boolean} is_being_transferred To another browser.
 * @property {boolean} will_be_yours
 * @property {boolean} was_yours
 * @property {boolean} is_ready
 *
 * @typedef {object} Setup
 * @property {string} game
 * @property {RulesPicture} rules
 * @property {number | null} round_count
 * @property {boolean} allows_hints
 * @property {boolean} may_resign
 * @property {string[]} bot_names
 * @property {{ url: string, is_local: boolean }} invitation
 *
 * @typedef {object} PageState
 * @property {"lobby" | "play" | "scored" | "over"} phase
 * @property {number[]} state_version The game's number and its progress. Commands carry it, so that stale ones are refused.
 * @property {number | null} own_seat
 * @property {boolean} is_host
 * @property {boolean} is_host_away
 * @property {boolean} is_full
 * @property {SeatState[]} seats
 * @property {{ name: string, confirmation_code: number, is_yours: boolean }[]} seat_requests The browser that asks shows the code.
 * @property {number} finished_game_count
 * @property {string[]} seat_messages New ones, on changes of seats.
 * @property {string} [reminder] Of the cards that only this seat sees, or of a lost turn.
 * @property {Setup} [setup]
 * @property {string[]} [move_messages] New ones.
 * @property {number[][]} [scores]
 * @property {number[]} [totals]
 * @property {string} [result]
 * @property {number[]} [winners]
 * @property {string} [standings]
 * @property {TablePicture} [table]
 * @property {string[]} [working]
 * @property {string} [round_end_text]
 * @property {boolean} [is_last_turn]
 * @property {string} [error_message] Why play cannot go on, if it cannot.
 * @property {Turn} [turn] Only on this browser's turn.
 */
