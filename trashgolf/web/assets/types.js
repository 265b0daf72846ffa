// What Python sends to the pages. Only the type checker reads this file.

// From pictures.py. A spot is "stock", "discard", "held" or "SEAT:SLOT".
/**
 * @typedef {[number: number, card: string | null, flags: string, seenBy?: string | null]} SlotPicture
 * @typedef {{ rows: SlotPicture[][], status: string, badge: string | null }} SeatPicture
 *
 * @typedef {object} TablePicture
 * @property {number} round
 * @property {SeatPicture[]} seats
 * @property {number} stock
 * @property {string | null} [discard]
 * @property {number | null} [holder]
 * @property {string | null} [held]
 * @property {number | null} [player]
 * @property {number | null} [mover]
 * @property {[from: string, to: string][]} flights
 *
 * @typedef {object} RulesPicture
 * @property {string} goal
 * @property {string} win
 * @property {string} counting
 * @property {string[]} paragraphs
 * @property {string} total
 * @property {Record<string, string>} notes By rank.
 */

// From viewer.py.
/**
 * @typedef {object} Verdict
 * @property {number} player
 * @property {string} text
 * @property {string} [options]
 * @property {string} [mark]
 * @property {number} [loss]
 * @property {number[]} [severity]
 * @property {string} [line]
 * @property {{ words: string, spot: string | null }} [played]
 * @property {{ words: string, spot: string | null }} [better]
 * @property {string} [reason]
 *
 * @typedef {object} StepText
 * @property {number[]} seats Indexes into the viewer's pictures.
 * @property {string} kind
 * @property {number} actions
 * @property {string} text
 * @property {Record<string, string>} [text_by_seat]
 * @property {string[]} [working]
 * @property {Verdict} [verdict]
 * @typedef {Omit<TablePicture, "seats"> & StepText} Step
 *
 * @typedef {object} ViewerData
 * @property {string[]} names
 * @property {number | null} seat
 * @property {boolean} has_all_cards
 * @property {boolean} reveal
 * @property {RulesPicture} rules
 * @property {string} caveat
 * @property {Step[]} steps
 * @property {SeatPicture[]} pictures
 * @property {number[][]} scores
 * @property {number[][]} totals
 * @property {[time: number, chance: number][][]} chances By seat.
 * @property {boolean} is_over
 * @property {boolean} is_cut_short
 * @property {string} result
 * @property {boolean} is_analysed
 * @property {string[][] | null} skill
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

// From server/client_state.py and server/turn.py.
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
 * @property {boolean} is_passing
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
 * @property {number[]} moment
 * @property {number | null} you
 * @property {boolean} is_host
 * @property {boolean} is_host_away
 * @property {boolean} is_full
 * @property {SeatState[]} seats
 * @property {{ name: string, code: number, is_yours: boolean }[]} requests
 * @property {number} finished_games
 * @property {string[]} notices
 * @property {string} [reminder]
 * @property {Setup} [setup]
 * @property {string[]} [news]
 * @property {number[][]} [scores]
 * @property {number[]} [totals]
 * @property {string} [result]
 * @property {number[]} [winners]
 * @property {string} [standings]
 * @property {TablePicture} [table]
 * @property {string[]} [working]
 * @property {string} [round_end]
 * @property {boolean} [is_last_turn]
 * @property {string} [trouble]
 * @property {Turn} [turn]
 */
