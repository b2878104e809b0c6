// Tandem on the page: a table with your team below, and a hand of cards to tap.

const RIVALS = { north: ["east", "west"], south: ["east", "west"] };
const rivalsOf = (seat) => RIVALS[seat] ?? ["north", "south"];

export default ({ h, plain }) => {
  const { nameOf } = plain;

  function apply(view, event) {
    if (event.type === "struck") return { ...view, strike: event };
    if (event.type === "blocked") return { ...view, strike: null };
    if (event.type !== "hurt") return view;
    const hurt = (sheet) => !rivalsOf(event.target).includes(sheet.id);
    const fighters = view.fighters.map((one) => (hurt(one) ? { ...one, life: event.life } : one));
    return { ...view, fighters, strike: null };
  }

  function tell({ event, after }) {
    const name = (seat) => h("bdi", null, nameOf(after, seat));
    if (event.type === "struck") {
      const words = [name(event.by), " strikes ", name(event.target), ` with a ${event.card}.`];
      return { icon: "sword", words };
    }
    if (event.type === "blocked") return { icon: "shield", words: [name(event.by), " blocks."] };
    if (event.type === "hurt") {
      return { icon: "heart", words: [name(event.target), `'s team falls to ${event.life}.`] };
    }
  }

  function Team({ scene, team, mine }) {
    const { fighters, strike } = scene.state;
    const [left, right] = fighters.slice(2 * team, 2 * team + 2).map(({ id, side }) =>
      h(
        "div",
        { class: id === strike?.target ? "seat struck" : "seat" },
        h("bdi", null, nameOf(scene, id)),
        side === mine && h("span", { class: "tag" }, "You"),
      ),
    );
    const life = h("b", null, `♥ ${fighters[2 * team].life}`);
    return h("div", { class: `team side-${team}` }, left, life, right);
  }

  function Stage({ scene, mine, privateView }) {
    const near = (mine ?? 0) < 2 ? 0 : 1;
    const { strike } = scene.state;
    const hand = privateView?.hand.map((card) => h("li", { class: "card" }, card));
    return h(
      "div",
      { class: "tandem" },
      h(Team, { scene, mine, team: 1 - near }),
      h("div", { class: "pile" }, strike && h("b", { key: scene.seq, class: "card" }, strike.card)),
      h(Team, { scene, mine, team: near }),
      hand && h("ul", { "aria-label": "Your hand" }, hand),
    );
  }

  function Controls({ scene, turn }) {
    const labelOf = ({ type, card, target }) =>
      type === "strike"
        ? [h("b", { class: "card" }, card), ` Strike ${nameOf(scene, target)}`]
        : { take: "Take the blow", block: "Block" }[type];
    const buttons = turn.legal.map((action) =>
      h("button", { class: "button", onClick: () => turn.act(action) }, labelOf(action)),
    );
    return h("div", { class: "tandem-controls" }, buttons);
  }

  const Poster = () =>
    h(
      "div",
      { class: "tandem" },
      h(
        "ul",
        { "aria-hidden": true },
        [2, 6].map((card) => h("li", { class: "card" }, card)),
      ),
    );

  const series = [{ name: "Life", of: (sheet) => sheet.life }];
  return { apply, tell, series, Stage, Controls, Poster, css: CSS };
};

const CSS = `
@media (orientation: portrait) {
  .fight.mode-tandem .stage { height: 42svh; min-height: 230px; }
}
.tandem {
  position: absolute; inset: 0; display: flex; flex-direction: column; gap: 2cqh;
  justify-content: center; padding: 3cqmin; background: radial-gradient(#1d6b50, #0c3327);
  & .team { display: grid; grid-template-columns: 1fr auto 1fr; gap: 3cqw; align-items: center; }
  & .team > b { color: var(--side); font: 2em var(--display); }
  & .seat {
    padding: 0.4em; border: 3px solid transparent; border-radius: 0.8em; background: var(--night);
    color: var(--side); font-size: clamp(12px, 3.6cqw, 19px); text-align: center; overflow-wrap: anywhere;
  }
  & .seat .tag { margin-left: 0.4em; }
  & .struck { border-color: var(--gold); }
  & .pile, & ul { display: flex; gap: 2cqmin; justify-content: center; min-height: 22cqh; }
  & .card { width: 16cqh; font-size: 12cqh; line-height: 22cqh; }
  & .pile .card { animation: tandem-played 0.3s; }
  .poster & .card { width: 32cqmin; font-size: 26cqmin; line-height: 46cqmin; }
}
.tandem-controls {
  display: grid; grid-template-columns: 1fr 1fr; gap: 8px;
  & .button { padding: 6px; overflow-wrap: anywhere; white-space: normal; }
  & .card { flex: none; width: 1.4em; font-size: 1.2em; line-height: 1.8; }
}
:is(.tandem, .tandem-controls) .card {
  border-radius: 0.25em; background: var(--cream); color: var(--night);
  font-family: var(--display); font-weight: 400; text-align: center;
}
@keyframes tandem-played { from { opacity: 0; scale: 1.6; } }
`;
