// These are the forms of the data that report_json.cpp and replay_json.cpp write. Only the type
// checker reads this file.

/**
 * Cells are y * width + x. A snake's body after tick t is path[tails[t]] to path[heads[t]].
 * @typedef {object} ReplaySnake
 * @property {string} bot
 * @property {string} version
 * @property {number} place
 * @property {string | null} death
 * @property {number} died_at
 * @property {string | null} forfeit How, in a few words.
 * @property {{ cells: number[], others: number[] } | null} crash Its fatal move, and the seats that it hit in the last cell.
 * @property {string[]} ending How it ended and what decided its place, in the words of `replay --explain`.
 * @property {boolean} is_rival On another author's page, it has no forfeit, log or metrics.
 * @property {[tick: number, text: string, figures: [string, number][]][] | null} log
 * @property {[string, number][]} metrics Means of its own figures.
 * @property {number[]} path
 * @property {number[]} heads
 * @property {number[]} tails
 * @property {number[]} sprints The ticks in which it sprinted.
 * @property {number[]} visits The ticks in which the ferret visited it.
 */

/**
 * @typedef {object} Replay
 * @property {number} match_id
 * @property {boolean} is_public
 * @property {string} scenario
 * @property {number} round It counts from 0.
 * @property {number} claim_delay
 * @property {number[]} focuses In threes: a tick, the ferret's focus from then, and 1 if it is forgetful.
 * @property {number} width
 * @property {number} height
 * @property {number} ticks
 * @property {ReplaySnake[]} snakes
 * @property {number[]} ferret Its cell after each tick.
 * @property {number[]} apples In threes: a cell, the tick it came, and the tick it went or -1.
 * @property {number[]} claims In threes: a tick, a cell, and the seat that owns it from then.
 */

/** @typedef {{ note: string, columns: string[], rows: (string | number | null)[][] }} PackedTable */

/** A row by its columns' names, which are those of `stats`. @typedef {Record<string, any>} Row */

/**
 * @typedef {object} Scenario
 * @property {string} name
 * @property {number} players
 * @property {number} width
 * @property {number} height
 * @property {number} apples
 * @property {number} start_length
 * @property {number} max_ticks
 * @property {boolean} play_out
 * @property {number[]} visits The ferret's steps onto each cell, or none if the page had no room.
 */

/**
 * The ranking has the columns of `rank`, and label, age, old_version and edit. The last is a sentence
 * on whether the bot's edit helped. The verdict is empty for an experiment, and for fewer than two bots.
 * @typedef {{ matches: number, verdict: string, renames: [former: string, present: string][], notes: string[], news: { note: string, events: Row[] }, ranking: PackedTable }} Board
 */

/**
 * The payoffs of one scenario. A lineup has its number of matches, and then five numbers for each of
 * its bots: the bot, its copies, and its score with the two ends of its interval, in thousandths.
 * @typedef {{ scenario: string, players: number, lineups: [number, ...number[][]][] }} TableSetting
 */

/**
 * What an experiment has found, in the terminal's words.
 * @typedef {object} Answer
 * @property {"sprt" | "sweep" | "tune"} kind
 * @property {string[]} lines The first is the headline.
 * @property {{ title: string, note: string, columns: string[], rows: string[][] }[]} tables
 * @property {Record<string, string>} roles By label: NEW, OLD, copy of OLD, candidate, tuned, copy or opponent.
 * @property {number} matches The answer rests on so many. More may be stored.
 */

/**
 * Bots are numbered from 0 by rank. A table's columns `bot`, `resident` and `invader` hold that number.
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} date
 * @property {string} database As a word of a command.
 * @property {boolean} isPublic
 * @property {string | null} author The bot whose author the page is for. Then forfeitNotes has only that bot's, with `version` in place of `bot`.
 * @property {Answer | null} answer A tournament has none.
 * @property {string[]} troubles On an author's page, why the bot's latest upload does not play.
 * @property {Board} board
 * @property {PackedTable} curves
 * @property {[string, string][]} settings
 * @property {Record<string, PackedTable>} tables
 * @property {PackedTable} forfeitNotes
 * @property {{ size: number, pairs: number[] }} matrix Each pair has the seven numbers that `matrix_json` lists.
 * @property {{ matches: number[], elos: (number | null)[][], earlierOf: number[] }} history Past the ranked bots come the earlier versions of those in earlierOf.
 * @property {{ note: string, settings: TableSetting[] }} payoffs It has no setting unless bots sat with their copies.
 * @property {Scenario[]} scenarios
 * @property {Row[]} machines As `status` gives them, if more than one has played.
 * @property {Replay[]} replays
 */

/**
 * @typedef {object} Meeting
 * @property {number} matches
 * @property {number} score
 * @property {number} score_low
 * @property {number} score_high
 * @property {number} expected
 */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Node | string} cell
 * @property {string} [kind] Its cells' classes.
 * @property {(row: Row) => number | string | null} [key] Makes the table sortable by it.
 * @property {boolean} [smallFirst]
 */

/**
 * Each ranked bot as it was at an earlier time, or null if it had no rating.
 * @typedef {{ title: string, before: ([rank: number, elo: number, error: number, moved: boolean] | null)[] }} Movers
 */

/**
 * All that a view can draw from.
 * @typedef {object} Known
 * @property {Board} board On a served page it is newer than the tournament's.
 * @property {Tournament | null} tournament It is null until a server has worked out its statistics.
 * @property {{ status: Row, movers: Movers[] } | null} live It is null in a file.
 * @property {(filters: Record<string, string>) => Promise<Row[]>} matches It answers as /api/matches does.
 * @property {(id: number) => Promise<Replay>} replay It throws an error that says why there is none.
 */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {(Node | string)[]} parts
 * @property {HTMLElement} [focus] It takes the focus in place of the first title.
 * @property {boolean} [isLasting] Other views are made again when the statistics are renewed.
 * @property {() => void} [start] It is called once the parts are on the page.
 * @property {(known: Known) => unknown} [update] It is called with each answer of a server.
 * @property {() => void} [close]
 */

/**
 * @typedef {object} ViewKind
 * @property {(known: Known) => View | Promise<View>} open
 * @property {string} [name] A view with a name has a link at the top of the page.
 * @property {(known: Known) => boolean} [isOffered] It says whether this tournament needs that link.
 */

/** Chart.js, which the page has loaded before these scripts. @type {any} */
var Chart;
