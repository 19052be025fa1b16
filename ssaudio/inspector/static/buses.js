// The tree of buses, each with its meter, solo and mute.

import { decibels, figure, fill, find, make, onMeter, setShare, write } from "dom.js";

const SWITCHES = { solo: "Solo", muted: "Mute" };

function inTreeOrder(all, parent = -1, depth = 0) {
  return all.flatMap((bus, index) =>
    bus.parent === parent ? [{ ...bus, depth }, ...inTreeOrder(all, index, depth + 1)] : [],
  );
}

export function buses(view) {
  function create() {
    const bars = ["peak", "rms", "reduction"].map((className) => make("i", { className }));
    const meter = make("span", { className: "meter" }, ...bars, make("small"));
    const row = make(
      "li",
      {},
      make("span", { className: "name" }),
      meter,
      make("span", { className: "number" }),
    );
    for (const [kind, verb] of Object.entries(SWITCHES)) {
      const onclick = () => view.send(kind, row.item.name, !row.item[kind]);
      row.append(make("button", { type: "button", className: kind, onclick }, verb[0]));
    }
    return row;
  }

  function update(row, bus) {
    const [name, meter, number] = row.children;
    const [peak, rms, reduction, causes] = meter.children;
    const [compressed, ducked] = [bus.compressed, bus.ducked].map(decibels);
    row.style.setProperty("--depth", Math.min(bus.depth, 6));
    row.classList.toggle("silenced", bus.silenced);
    write(name, bus.name);
    row.title = [
      bus.name,
      `peak ${figure(decibels(bus.peak), 1, "dB")}, RMS ${figure(decibels(bus.rms), 1, "dB")}`,
      `compression ${figure(compressed, 1, "dB")}, duck ${figure(ducked, 1, "dB")}`,
      `gain to the output ${figure(decibels(bus.gain), 1, "dB")}`,
    ].join("\n");
    setShare(peak, onMeter(decibels(bus.peak)));
    peak.classList.toggle("hot", bus.parent < 0 && bus.peak > 1);
    setShare(rms, onMeter(decibels(bus.rms)));
    setShare(reduction, 1 - onMeter(compressed + ducked));
    const words = [
      bus.paused && "paused",
      ducked < -0.5 && `duck ${figure(ducked, 0)}`,
      compressed < -0.5 && `comp ${figure(compressed, 0)}`,
    ];
    write(causes, words.filter(Boolean).join(" "));
    write(number, bus.peak > 1e-5 ? figure(decibels(bus.peak), 0) : "");
    for (const [kind, verb] of Object.entries(SWITCHES)) {
      const button = row.querySelector(`button.${kind}`);
      button.ariaLabel = `${verb} ${bus.name}`;
      button.ariaPressed = bus[kind];
      button.disabled = !view.isLive;
    }
  }

  return (moment) => fill(find("#buses"), inTreeOrder(moment.buses), create, update);
}
