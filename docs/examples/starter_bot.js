// A starter bot for all three games.
// trashgolf simulate golf -p "exec:node docs/examples/starter_bot.js" -p random
const GOOD_CARD = 4; // points
const PATIENCE = 5; // turns

function choose(view) {
  if (view.game !== "golf") return view.legal.includes("take") ? "take" : view.legal[0];
  // A face-down card is null, and worth about 5.
  const points = (card) => (card ? view.rules.points[card === "Jk" ? card : card[0]] : 5);

  if (view.legal.includes("knock") && view.turns >= PATIENCE * view.layouts.length) return "knock";
  if (view.phase === "start") {
    return view.discard.length && points(view.discard.at(-1)) <= GOOD_CARD ? "take" : "draw";
  }
  if (view.held) {
    const layout = view.layouts[view.seat].map((card, i) => points(card ?? view.known[view.seat][i]));
    const worst = Math.max(...layout);
    if (view.phase === "taken" || points(view.held) < worst) {
      return `place ${layout.indexOf(worst) + 1}`;
    }
    return "discard";
  }
  return view.legal.at(-1); // a flip
}

// Every line is one record of this seat's log. Only "decide" is answered, with one line.
require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const record = JSON.parse(line);
    if (record.type === "decide") console.log(choose(record.view));
  });
