"use strict";
// Everything shown was computed in Python. Text reaches the page only as text nodes.
const game = JSON.parse(document.getElementById("data").textContent);
const { frames, names } = game;
const byId = (id) => document.getElementById(id);

const STEP_MILLISECONDS = 900;
const SUITS = { c: ["♣", "clubs"], d: ["♦", "diamonds"], h: ["♥", "hearts"], s: ["♠", "spades"] };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const COLOURS = ["#2f7de1", "#e8710a", "#1fa463", "#d6409f", "#8e6bdf", "#b08d00"];

const deals = frames.flatMap((frame, index) => (frame.kind === "deal" ? [index] : []));
const decisions = new Map(); // by the index of the frame that shows the move
const firstWithActions = new Map([...frames.entries()].reverse().map(([i, f]) => [f.actions, i]));
for (const decision of game.analysis?.decisions ?? []) {
  decisions.set(firstWithActions.get(decision.at + 1), decision);
}

let place = 0;
let listed = ""; // the round and the eyes that the move list was made for
let timer = null;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("chart").namespaceURI, tag), attributes, children);
const signed = (number, places) => (number < 0 ? "" : "+") + number.toFixed(places);

const eyes = () => byId("eyes").value;
const seesAllOf = (seat) => ["all", "played", String(seat)].includes(eyes());
const isHidden = (frame) => frame.told && !seesAllOf(frame.holder);
const textOf = (frame) =>
  frame.told && !seesAllOf(null) ? (frame.told[eyes()] ?? frame.told[""]) : frame.text;

function drawCard(code, flags = "up", number = null, isKnown = false) {
  const marks = flags.split(" ");
  const isUp = marks.includes("up");
  const shown = isUp || isKnown || eyes() === "all" ? code : null;
  const classes = ["card", ...marks];
  let face = [];
  let spoken = "face down";
  if (!shown) classes.push("back");
  else if (shown === "Jk") {
    [face, spoken] = [["Jk", "★"], "joker"];
    classes.push("joker");
  } else {
    const [rank, suit] = shown;
    face = [rank === "T" ? "10" : rank, SUITS[suit][0]];
    spoken = `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit][1]}`;
    if ("dh".includes(suit)) classes.push("red");
  }
  if (shown && !isUp) {
    classes.push("under");
    spoken += ", face down";
  }
  if (marks.includes("matched")) spoken += ", cancelled";
  if (marks.includes("new")) spoken += ", just changed";
  const label = number ? `slot ${number}: ${spoken}` : spoken;
  const parts = face.map((part) => html("span", {}, part));
  if (number) parts.push(html("small", {}, number));
  return html("div", { class: classes.join(" "), role: "img", "aria-label": label }, ...parts);
}

function drawTable(frame) {
  const none = () => html("div", { class: "card none", role: "img", "aria-label": "empty" });
  const pile = (label, card) => html("div", { class: "pile" }, html("span", {}, label), card);
  const held = frame.holder === undefined ? none() : drawCard(isHidden(frame) ? null : frame.held);
  byId("piles").replaceChildren(
    pile(`Stock ${frame.stock}`, frame.stock ? drawCard(null) : none()),
    pile("Discard", frame.discard ? drawCard(frame.discard) : none()),
    pile("In hand", held),
  );
  const seats = frame.seats.map((id, seat) => {
    const picture = game.pictures[id];
    const toPlay = frame.player === seat;
    const status = frame.working?.[seat] ?? picture.status;
    const rows = picture.rows.map((row) =>
      html("div", { class: "cards" }, ...row.map(([n, code, flags, seenBy]) =>
        drawCard(code, flags, n, seenBy === "all" || (seenBy === "owner" && seesAllOf(seat))))),
    );
    const label = names[seat] + (toPlay ? ", to play" : "");
    return html(
      "div",
      { class: toPlay ? "seat to-play" : "seat", role: "group", "aria-label": label },
      html("h2", {}, html("bdi", {}, names[seat]), picture.out ? " (out)" : ""),
      ...rows,
      html("p", {}, status),
    );
  });
  byId("seats").replaceChildren(...seats);
}

function jumpButton(index, ...content) {
  const button = html("button", { "data-frame": index }, ...content);
  button.addEventListener("click", () => seek(index));
  return html("li", {}, button);
}

const markOf = (decision) =>
  decision?.mark ? [" ", html("strong", { class: decision.mark }, decision.mark)] : [];

function drawMoves(frame) {
  const list = byId("moves");
  if (listed !== `${frame.round} ${eyes()}`) {
    listed = `${frame.round} ${eyes()}`;
    const first = deals[frame.round - 1];
    const items = frames.slice(first, deals[frame.round]).map((move, offset) =>
      jumpButton(first + offset, textOf(move), ...markOf(decisions.get(first + offset))),
    );
    list.replaceChildren();
    items.forEach((item) => list.append(item));
  }
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelector(`[data-frame="${place}"]`);
  current.setAttribute("aria-current", "step");
  // scrollIntoView would move the whole page away from the table.
  const middle = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  if (Math.abs(list.scrollTop - middle) > list.clientHeight / 3) list.scrollTop = middle;
}

function drawVerdict() {
  const decision = decisions.get(place);
  if (!decision) return byId("verdict").replaceChildren();
  const { played, best, loss, mark, noise } = decision;
  let verdict = `The best move: ${played}.`;
  if (mark) verdict = `: ${best} was ${loss.toFixed(2)} points better than ${played}.`;
  else if (loss > 0) verdict = `No clear error: ${best} is rated ${loss.toFixed(2)} above ${played}.`;
  const values = Object.entries(decision.values).sort((a, b) => b[1] - a[1]);
  const figures = values.map(([action, value]) => `${action} ${signed(value, 2)}`).join(", ");
  byId("verdict").replaceChildren(
    html("p", {}, ...markOf(decision), verdict, decision.reason ? ` ${decision.reason}` : ""),
    html("p", {}, `Expected lead${noise ? "" : " (exact)"}: ${figures}`),
  );
}

function drawGrid(heads, rows) {
  const head = html("tr", {}, ...heads.map((text) => html("th", { scope: "col" }, text)));
  const body = rows.map(([label, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, label), ...cells.map((c) => html("td", {}, c))),
  );
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
}

function drawCoach() {
  byId("coach").hidden = false;
  const marked = [...decisions].filter(([, decision]) => decision.mark);
  const items = marked.sort((a, b) => b[1].loss - a[1].loss).slice(0, 5).map(([index, d]) =>
    jumpButton(index, `Round ${d.round}, ${names[d.player]}: ${d.played} cost ${d.loss.toFixed(2)}`,
      ...markOf(d)),
  );
  byId("costliest").append(...(items.length ? items : [html("li", {}, "None was clearly wrong.")]));
  const rows = game.analysis.players?.map((p, seat) =>
    [names[seat], p.loss.toFixed(1), signed(p.skill, 1), signed(p.luck, 1)]);
  if (rows) byId("skill").append(drawGrid(["Points", "Loss", "Skill", "Luck"], rows));
}

function drawScores() {
  const history = [names.map(() => game.start), ...game.totals];
  const rows = game.scores.map((scores, index) => [index + 1, ...scores]);
  if (game.start) rows.unshift(["Start", ...history[0]]);
  byId("scorecard").append(drawGrid(["Round", ...names], [...rows, ["Total", ...history.at(-1)]]));
  byId("result").textContent = game.result;
  drawChart(history);
}

function drawChart(history) {
  const low = Math.min(...history.flat());
  const high = Math.max(...history.flat(), low + 1);
  const rounds = Math.max(history.length - 1, 1);
  const x = (round) => 44 + (304 * round) / rounds;
  const y = (total) => 156 - (146 * (total - low)) / (high - low);
  const chart = byId("chart");
  for (const total of new Set([low, Math.round((low + high) / 2), high])) {
    chart.append(
      svg("line", { class: "axis", x1: x(0), x2: x(rounds), y1: y(total), y2: y(total) }),
      svg("text", { x: x(0) - 5, y: y(total) + 3, "text-anchor": "end" }, total),
    );
  }
  for (let round = 0; round <= rounds; round += Math.ceil(rounds / 10)) {
    chart.append(svg("text", { x: x(round), y: 174, "text-anchor": "middle" }, round || "start"));
  }
  names.forEach((name, seat) => {
    const pen = {
      fill: "none", stroke: COLOURS[seat % COLOURS.length], "stroke-width": 2,
      "stroke-dasharray": ["none", "6 3", "2 3", "8 3 2 3"][seat % 4],
    };
    const points = history.map((totals, round) => `${x(round)},${y(totals[seat])}`).join(" ");
    chart.append(svg("polyline", { ...pen, points }));
    const key = svg("svg", { "aria-hidden": "true" }, svg("line", { ...pen, x2: 26, y1: 5, y2: 5 }));
    byId("legend").append(html("li", {}, key, html("bdi", {}, name)));
  });
  const ends = names.map((name, seat) => `${name} ${history.at(-1)[seat]}`).join(", ");
  chart.setAttribute("aria-label", `Totals after each round, ending at ${ends}`);
}

function show(index) {
  place = Math.max(0, Math.min(frames.length - 1, index));
  const frame = frames[place];
  drawTable(frame);
  drawMoves(frame);
  drawVerdict();
  byId("caption").textContent = textOf(frame);
  byId("round").value = frame.round;
  byId("scrub").value = place;
  byId("scrub").setAttribute("aria-valuetext", `round ${frame.round}, action ${frame.actions}`);
  for (const row of byId("scorecard").querySelectorAll("tbody tr")) {
    row.classList.toggle("current", row.firstChild.textContent === String(frame.round));
  }
  if (place === frames.length - 1) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  if (place === frames.length - 1) show(0);
  timer = setInterval(() => show(place + 1), STEP_MILLISECONDS);
  byId("play").textContent = "Pause";
}

function seek(index) {
  pause();
  show(index);
}

const commands = {
  first: () => seek(0),
  back: () => seek(place - 1),
  play: playOrPause,
  next: () => seek(place + 1),
  last: () => seek(frames.length - 1),
};
const keys = {
  Home: commands.first, End: commands.last, " ": commands.play,
  ArrowLeft: commands.back, ArrowRight: commands.next,
  "[": () => seek(deals.filter((deal) => deal < place).at(-1) ?? 0),
  "]": () => seek(deals.find((deal) => deal > place) ?? frames.length - 1),
};

function onKey(event) {
  const isTheirs = event.target.closest(event.key === " " ? "button, select" : "select");
  const isShortcut = (event.altKey || event.ctrlKey || event.metaKey) && !"[]".includes(event.key);
  if (isTheirs || isShortcut || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
}

function start() {
  const option = (value, text) => html("option", { value }, text);
  const seats = names.map((name, seat) => option(seat, `${name}'s eyes`));
  const wider = [option("played", "Cards as played"), option("all", "All cards")];
  byId("eyes").append(...(game.seat === null ? [...wider, ...seats] : [seats[game.seat]]));
  if (game.reveal) byId("eyes").value = "all";
  byId("round").append(...deals.map((_, index) => option(index + 1, index + 1)));
  byId("about").textContent = game.about;
  byId("scrub").max = frames.length - 1;
  byId("table").classList.toggle("crowded", names.length > 3);
  for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
  byId("scrub").addEventListener("input", (event) => seek(Number(event.target.value)));
  byId("round").addEventListener("change", (event) => seek(deals[event.target.value - 1]));
  byId("eyes").addEventListener("change", () => show(place));
  document.addEventListener("keydown", onKey);
  drawScores();
  if (game.analysis) drawCoach();
  show(0);
}

start();
