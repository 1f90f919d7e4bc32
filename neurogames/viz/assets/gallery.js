// The gallery of games.

function card({ task, about, picture }) {
  const open = (watch) => {
    byId("gallery").inert = true;
    heading.textContent = `${task}: getting ready`;
    send({ type: "open", task, watch });
  };
  const heading = make("h2", task);
  const buttons = make("div", "", { className: "controls" });
  for (const [name, watch] of [["Play", false], ["Watch", true]]) {
    buttons.append(make("button", name, { ariaLabel: `${name} ${task}`, onclick: () => open(watch) }));
  }
  const whole = make("section", "");
  whole.append(make("img", "", { src: picture, alt: "" }), heading, make("p", about), buttons);
  return whole;
}

function showGallery(games) {
  Object.assign(byId("gallery"), { hidden: !games, inert: false });
  byId("gallery").replaceChildren(...(games ?? []).map(card));
  byId("table").hidden = Boolean(games);
}
