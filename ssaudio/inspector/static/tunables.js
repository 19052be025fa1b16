// A slider or a menu for each parameter and snapshot.

import { figure, fill, fillByKey, find, make, write } from "dom.js";

const HOLD_MS = 500; // a control that was just moved waits so long for the game to catch up

export function tunables(view) {
  function create() {
    const oninput = ({ target }) => {
      row.movedAt = performance.now();
      view.send(row.item.kind, row.item.name, target.valueAsNumber ?? target.value);
      setTimeout(view.redraw, HOLD_MS);
    };
    const onclick = () => {
      row.movedAt = -HOLD_MS;
      view.send(row.item.kind, row.item.name);
      row.querySelector("input:not([hidden]), select:not([hidden])").focus();
    };
    const row = make(
      "li",
      { movedAt: -HOLD_MS },
      make("span", { className: "name" }),
      make("input", { type: "range", step: "any", oninput }),
      make("select", { oninput }),
      make("span", { className: "number" }),
      make("button", { type: "button", title: "Give it back to the game", onclick }, "↺"),
    );
    return row;
  }

  function update(row, { kind, name, value, lowest, highest, cases, tried }) {
    const [label, slider, menu, number, reset] = row.children;
    const control = cases.length ? menu : slider;
    write(label, kind === "snapshot" ? `◆ ${name}` : name);
    label.title = control.ariaLabel = kind === "snapshot" ? `${name} snapshot` : name;
    reset.ariaLabel = `Give ${name} back to the game`;
    row.classList.toggle("tried", tried);
    slider.hidden = control !== slider;
    menu.hidden = control !== menu;
    control.disabled = reset.disabled = !view.isLive;
    Object.assign(slider, { min: lowest, max: highest });
    fill(
      menu,
      cases,
      () => make("option"),
      (option, text) => {
        write(option, text);
        option.value = text;
      },
    );
    const digits = highest - lowest >= 100 ? 0 : highest - lowest > 5 ? 1 : 2;
    write(number, cases.length ? "" : figure(Number(value ?? NaN), digits));
    if (performance.now() >= row.movedAt + HOLD_MS)
      control.value = cases.length ? `${value}` : Number(value ?? lowest);
  }

  return (moment) => {
    const items = moment.tunables.map(([kind, name, value, lowest, highest, cases, tried]) => ({
      kind,
      name,
      value,
      lowest,
      highest,
      cases,
      tried,
    }));
    fillByKey(find("#tunables"), items, ({ kind, name }) => `${kind} ${name}`, create, update);
  };
}
