// What Python sends to the pages. Only the type checker reads this file.

// From pictures.py. A spot is "stock", "discard", "held" or "SEAT:SLOT".
/**
 * @typedef {[number: number, card: string | null, flags: string, seenBy?: string | null]} SlotPicture
 * @typedef {{ rows: SlotPicture[][], status: string, badge: string | null }} SeatPicture
 *
 * @typedef {object} TablePicture
 * @property {number} round
 * @property {SeatPicture[]} seats
 * @property {number} stock The number of cards in it.
 * @property {string | null} [discard]
 * @property {number | null} [holder] The seat that has a card in hand.
 * @property {string | null} [held] That card, if it may be seen.
 * @property {number | null} [player] The seat to act.
 * @property {number | null} [mover] The seat that made the last move, or else the seat to act.
 * @property {[from: string, to: string][]} flights The cards that the last move moved, by spot.
 *
 * @typedef {object} RulesPicture
 * @property {string} goal How to play, in brief.
 * @property {string} win Who wins.
 * @property {string} counting How a round is scored.
 * @property {string[]} paragraphs
 * @property {string} total What a total is called.
 * @property {Record<string, string>} notes A reminder for each rank, such as "wild".
 */

// From viewer.py.
/**
 * @typedef {object} Verdict The analysis of one choice.
 * @property {number} player
 * @property {string} text
 * @property {string} [options] The best moves, with their values.
 * @property {string} [mark] "inaccuracy", "mistake" or "blunder".
 * @property {number} [loss]
 * @property {number[]} [severity] A sort key.
 * @property {string} [line] Its text in the list of costly choices.
 * @property {{ words: string, spot: string | null }} [played]
 * @property {{ words: string, spot: string | null }} [better]
 * @property {string} [reason]
 *
 * @typedef {object} StepDetails
 * @property {number[]} seats Indexes into the viewer's pictures.
 * @property {string} kind
 * @property {number} actions How many have been made.
 * @property {string} text
 * @property {Record<string, string>} [text_by_seat] For seats that saw less than `text` tells; "" is an onlooker.
 * @property {string[]} [working]
 * @property {Verdict} [verdict]
 * @typedef {Omit<TablePicture, "seats"> & StepDetails} Step
 *
 * @typedef {object} ViewerData
 * @property {string[]} names
 * @property {number | null} seat
 * @property {boolean} has_all_cards
 * @property {boolean} reveal
 * @property {RulesPicture} rules
 * @property {string} caveat What to know before trusting the result.
 * @property {Step[]} steps
 * @property {SeatPicture[]} pictures
 * @property {number[][]} scores
 * @property {number[][]} totals
 * @property {[time: number, chance: number][][]} chances By seat.
 * @property {boolean} is_over
 * @property {boolean} is_cut_short
 * @property {string} result
 * @property {boolean} is_analysed
 * @property {string[][] | null} skill By seat: loss, skill, luck and margin.
 */

// From server/menu.py.
/**
 * @typedef {{ key: string, meaning: string, choices: string[] }} RuleField
 * @typedef {{ rules: RulesPicture, values: Record<string, string> }} RulesForm
 * @typedef {{ key: string, value: string | null, choices: string[] }} SettingField
 * @typedef {{ name: string, sentence: string, settings: SettingField[] }} HouseRuleOffer
 * @typedef {{ fields: RuleField[], house: HouseRuleOffer[], presets: (RulesForm & { name: string | null, summary: string })[] }} MenuGame
 * @typedef {{ games: Record<string, MenuGame>, bots: string[] }} Menu
 */

// From server/client_state.py and server/turn.py. An offer is what a tap on a spot does, or `why` it does nothing.
/**
 * @typedef {{ move?: string, words?: string | null, is_lit?: boolean, why?: string | null }} Offer
 * @typedef {{ prompt: string, offers: Record<string, Offer>, buttons: string[], is_choice: boolean }} Turn
 *
 * @typedef {object} SeatState
 * @property {string} name
 * @property {string} label
 * @property {boolean} is_person
 * @property {string | null} bot
 * @property {boolean} is_away
 * @property {boolean} is_host
 * @property {boolean} is_passing The seat is about to pass to another browser.
 * @property {boolean} will_be_yours
 * @property {boolean} was_yours
 * @property {boolean} is_ready
 *
 * @typedef {object} Setup
 * @property {string} game
 * @property {RulesPicture} rules
 * @property {number | null} rounds
 * @property {boolean} hints
 * @property {boolean} may_resign
 * @property {string[]} bots
 * @property {{ url: string, is_local: boolean }} invitation
 *
 * @typedef {object} TableState
 * @property {"lobby" | "play" | "scored" | "over"} phase
 * @property {number[]} moment The game's number and its progress. Commands carry it, so that stale ones are refused.
 * @property {number | null} you This browser's seat.
 * @property {boolean} is_host
 * @property {boolean} is_host_away
 * @property {boolean} is_full
 * @property {SeatState[]} seats
 * @property {{ name: string, code: number, is_yours: boolean }[]} requests To take over a person's seat.
 * @property {number} finished_games How many.
 * @property {string[]} notices New sentences on changes of seats.
 * @property {string} [reminder]
 * @property {Setup} [setup]
 * @property {string[]} [news] New sentences on the moves.
 * @property {number[][]} [scores]
 * @property {number[]} [totals]
 * @property {string} [result]
 * @property {number[]} [winners]
 * @property {string} [standings]
 * @property {TablePicture} [table]
 * @property {string[]} [working]
 * @property {string} [round_end]
 * @property {boolean} [is_last_turn]
 * @property {string} [trouble] Why play cannot go on, if it cannot.
 * @property {Turn} [turn] Only on this browser's turn.
 */
