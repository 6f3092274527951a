/** @import { Game } from "./game.js" */
/** @import { EntityId, Room, Ticket } from "./orrery.js" */
import { Client } from "./orrery.js";

/** @type {Record<string, string>} */
const signs = {
  jack: "J",
  queen: "Q",
  king: "K",
  ten: "10",
  ace: "A",
  clubs: "♣",
  diamonds: "♦",
  hearts: "♥",
  spades: "♠",
};
/** @type {Record<string, number>} */
const worths = { jack: 2, queen: 3, king: 4, ten: 10, ace: 11 };
const results = { open: "", won: "You win!", lost: "You lose.", drawn: "A draw." };

/** @type {Room<Game> | undefined} */
let current;
let noticeTimer = 0;

/** @param {string} selector */
const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const nameBox = /** @type {HTMLInputElement} */ (one("#name"));
const hand = [...one("#self").querySelectorAll("button")];

/**
 * Every text goes through here or `textContent`, so a name is never markup.
 * @param {string} selector
 * @param {string | number} text
 */
function write(selector, text) {
  if (one(selector).textContent !== String(text)) one(selector).textContent = String(text);
}

/** @param {string} text */
function notify(text, seconds = 0) {
  clearTimeout(noticeTimer);
  write("#notice", text);
  if (seconds) noticeTimer = window.setTimeout(() => notify(""), seconds * 1000);
}

/** @param {string} id */
function showScreen(id) {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
}

/** @param {HTMLElement} place */
function showCard(place, card = "") {
  const [rank = "", suit = ""] = card.split(" of ");
  place.ariaLabel = card;
  place.classList.toggle("none", !card);
  Object.assign(place.dataset, {
    rank: signs[rank] ?? "",
    suit: signs[suit] ?? "",
    worth: worths[rank] ?? "",
  });
}

/** @param {Room<Game>} room */
function showLeaders(room) {
  const leaders = [...room.each("Standing")].map(([, standing]) => standing).sort((a, b) => b.wins - a.wins);
  const rows = leaders.map(({ name, wins }) => {
    const row = document.createElement("li");
    row.append(
      Object.assign(document.createElement("bdi"), { textContent: name }),
      Object.assign(document.createElement("b"), { textContent: wins }),
    );
    return row;
  });
  one("#leaders").replaceChildren(...rows);
}

/** @param {Room<Game>} room */
function showLobby(room) {
  const { wins = 0, matches = 0 } = room.get(room.me, "Record") ?? {};
  const others = [...room.each("PlayerBadge")].filter(
    ([player, badge]) => player !== room.me && !badge.is_away,
  );
  const seekers = others.filter(([player]) => room.get(player, "Seeking"));
  write("#who", room.get(room.me, "PlayerBadge")?.name ?? "");
  write("#record", matches ? `has won ${wins} of ${matches}` : "is new here");
  write("#seek", room.get(room.me, "Seeking") ? "Stop waiting" : "Find a match");
  write(
    "#crowd",
    others.length
      ? `${others.length} more in the lobby, ${seekers.length} waiting for a match`
      : "Nobody else is here. Open a second tab, with another name.",
  );
}

/**
 * @param {Room<Game>} room
 * @param {string} selector
 * @param {EntityId | null} player
 */
function showSide(room, selector, player) {
  const badge = room.get(player, "PlayerBadge");
  write(`${selector} .name`, badge ? badge.name + (badge.is_away ? " (away)" : "") : "An empty chair");
  write(`${selector} .points`, room.get(player, "Side")?.points ?? "");
  one(selector).classList.toggle("on-turn", !!player && room.resources.Match?.turn === player);
}

/** @param {Room<Game>} room */
function showTable(room) {
  const match = room.resources.Match;
  if (!match) return;
  const [rival = null, theirs] = [...room.each("Side")].find(([player]) => player !== room.me) ?? [];
  const ours = room.get(room.me, "Side");
  const isOver = match.phase === "over";
  showSide(room, "#rival", rival);
  showSide(room, "#self", room.me);

  one("#rival .hand")
    .querySelectorAll("span")
    .forEach((back, at) => back.classList.toggle("none", at >= (theirs?.held ?? 0)));
  hand.forEach((button, at) => {
    showCard(button, room.get(room.me, "Hand")?.cards[at]);
    button.disabled = match.turn !== room.me;
  });
  showCard(one("#theirs"), theirs?.played);
  showCard(one("#ours"), ours?.played);
  showCard(one("#trump"), match.in_deck ? match.trump : "");
  one("#deck").classList.toggle("none", !match.in_deck);
  write("#deck", match.in_deck);
  write("#trumps", match.trump && `Trumps are ${match.trump.split(" of ")[1]}`);

  let status = "Dealing…";
  if (isOver) status = (rival ? "" : "Your rival has left. ") + results[ours?.result ?? "open"];
  else if (match.turn) status = match.turn === room.me ? "Your turn" : "Your rival's turn";
  else if (match.taker) status = match.taker === room.me ? "You take it" : "Your rival takes it";
  write("#status", status);
  write("#clock", match.turn ? `${Math.ceil((match.due - room.tick) / room.tickRate)} s` : "");
  write("#leave", isOver ? "Back to the lobby" : "Give up");
  one("#table").classList.toggle("over", isOver);
}

/** @param {Room<Game>} room */
function follow(room) {
  current = room;
  room.on("welcome", (ticket) => sessionStorage.setItem("ticket", JSON.stringify(ticket)));
  room.on("state", (state) =>
    notify(state === "reconnecting" ? "The connection is lost. Trying again…" : ""),
  );
  room.on("refused", ({ reason }) => notify(reason, 3));
  room.on("update", () => {
    showScreen(room.kind);
    (room.kind === "lobby" ? showLobby : showTable)(room);
  });
  room.onAdd("Standing", () => showLeaders(room));
  room.onChange("Standing", () => showLeaders(room));
  room.onRemove("Standing", () => showLeaders(room));
  void room.closed.then((why) => {
    sessionStorage.removeItem("ticket");
    showScreen("door");
    notify(why.reason === "expired" ? "" : why.message);
  });
}

one("form").onsubmit = (event) => {
  event.preventDefault();
  const name = nameBox.value.trim();
  if (!name || (current && current.state !== "closed")) return;
  // A key for each name, so that two tabs can be two players, and each keeps its record.
  /** @type {Client<Game>} */
  const client = new Client(location.href, { name, token: localStorage.getItem(`key ${name}`) ?? "" });
  const room = client.joinAny();
  room.on("welcome", () => localStorage.setItem(`key ${name}`, client.token));
  localStorage.setItem("name", name);
  follow(room);
};
one("#seek").onclick = () => current?.send("Seek", { is_on: !current.get(current.me, "Seeking") });
one("#leave").onclick = () => current?.send("Leave", {});
hand.forEach((button, at) => (button.onclick = () => current?.send("Play", { place: at + 1 })));

nameBox.value = localStorage.getItem("name") ?? "";
/** @type {unknown} */
const ticket = JSON.parse(sessionStorage.getItem("ticket") ?? "null");
if (ticket)
  follow(/** @type {Client<Game>} */ (new Client(location.href)).resume(/** @type {Ticket} */ (ticket)));
else showScreen("door");
