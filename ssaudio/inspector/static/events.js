// What happened up to the moment that is shown, newest first.

import { colour, figure, fill, find, make, titleOf, write } from "dom.js";
import { KINDS } from "recording.js";
import { matches } from "voices.js";

const MOST_ROWS = 100;

export function events(view) {
  const shown = new Set(KINDS);
  for (const kind of KINDS) {
    const onclick = () => {
      if (!shown.delete(kind)) shown.add(kind);
      button.ariaPressed = shown.has(kind);
      view.redraw();
    };
    const button = make("button", { type: "button", ariaPressed: true, onclick }, kind);
    button.style.setProperty("--colour", colour(kind));
    find("#kinds").append(button);
  }

  function create() {
    const onclick = () => {
      view.goTo(view.recording.frames.findIndex((frame) => frame.events.includes(row.item)));
      view.select(row.item.id, row.item);
    };
    const parts = ["number", "kind", "name"].map((className) => make("span", { className }));
    const row = make("li", {}, make("button", { type: "button", onclick }, ...parts));
    return row;
  }

  function update(row, event) {
    const [time, kind, text] = row.firstChild.children;
    row.className = event.kind;
    row.style.setProperty("--colour", colour(event.kind));
    row.title = [titleOf(event), event.detail].filter(Boolean).join(": ");
    write(time, figure(event.time, 2));
    write(kind, event.kind);
    write(text, row.title);
  }

  return () => {
    const passes = (e) => shown.has(e.kind) && matches(view.filter, e.name, e.entity, e.detail);
    const rows = [];
    for (let index = view.index; index >= 0 && rows.length < MOST_ROWS; index--) {
      rows.push(...view.recording.frames[index].events.filter(passes).reverse());
    }
    fill(find("#events"), rows.slice(0, MOST_ROWS), create, update);
  };
}
