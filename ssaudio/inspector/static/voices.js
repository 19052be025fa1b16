// The table of voices, and the explanation of the one that is chosen.

import {
  clamp,
  decibels,
  figure,
  fill,
  find,
  make,
  onMeter,
  setShare,
  titleOf,
  write,
} from "dom.js";

const MOST_ROWS = 200;

const stateOf = (voice) => (voice.paused ? "paused" : voice.virtual ? "virtual" : "silent");
const hertz = (hz) => (hz < 1000 ? figure(hz, 0, "Hz") : figure(hz / 1000, 1, "kHz"));

const COLUMNS = [
  { key: "name", title: "Sound", text: (voice) => voice.name },
  { key: "entity", title: "Entity", text: (voice) => `${voice.entity ?? ""}`, isNumber: true },
  { key: "bus", title: "Bus", text: (voice) => voice.bus },
  {
    key: "level",
    title: "Peak at output",
    text: (voice) => (voice.gain ? figure(decibels(voice.level), 0, "dB") : stateOf(voice)),
    isNumber: true,
  },
  {
    key: "gain",
    title: "Gain",
    text: ({ gain }) => (gain ? figure(decibels(gain), 0, "dB") : ""),
    order: (voice) => Math.max(Math.round(decibels(voice.gain)), -1000), // so rows keep still
    isNumber: true,
  },
  {
    key: "cutoff",
    title: "Low-pass",
    text: ({ cutoff }) => (cutoff < 20000 ? hertz(cutoff) : ""),
    isNumber: true,
  },
  {
    key: "distance",
    title: "Distance",
    text: ({ distance }) =>
      distance >= 1e6 ? "far" : distance ? figure(distance, distance < 100 ? 1 : 0, "m") : "",
    isNumber: true,
  },
  { key: "time", title: "Time", text: (voice) => figure(voice.time, 1, "s"), isNumber: true },
];

/** Returns whether a voice or an event has every word of the filter. */
export function matches(filter, ...fields) {
  const text = fields.join(" ").toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function voices(view) {
  const table = find("#voices");
  let sorted = COLUMNS[4];
  let direction = -1;
  let rows = [];

  const classOf = ({ key, isNumber }) =>
    `${key === "name" ? "" : key} ${isNumber ? "number" : "name"}`;
  const headings = COLUMNS.map((column) => {
    const onclick = () => {
      direction = column === sorted ? -direction : ["level", "gain"].includes(column.key) ? -1 : 1;
      sorted = column;
      view.redraw();
    };
    return make(
      "th",
      { className: classOf(column) },
      make("button", { type: "button", onclick }, column.title),
    );
  });
  table.tHead.rows[0].append(...headings);

  find("#filter").addEventListener("input", ({ target }) => {
    view.filter = target.value;
    view.redraw();
  });
  table.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity }[event.key];
    if (!step || !rows.length) return;
    event.preventDefault();
    const index = clamp(
      rows.findIndex(({ id }) => id === view.selected) + step,
      0,
      rows.length - 1,
    );
    view.select(rows[index].id);
    table.tBodies[0].rows[index].scrollIntoView({ block: "nearest" });
  });

  function compare(a, b) {
    const [x, y] = [a, b].map(sorted.order ?? ((voice) => voice[sorted.key] ?? -1));
    return direction * (sorted.isNumber ? x - y : x.localeCompare(y)) || a.id - b.id;
  }

  function create() {
    const cells = COLUMNS.map((column) => make("td", { className: classOf(column) }));
    const row = make("tr", { onpointerdown: () => view.select(row.item.id) }, ...cells);
    return row;
  }

  function update(row, voice) {
    COLUMNS.forEach((column, index) => {
      write(row.cells[index], column.text(voice));
    });
    row.id = `voice-${voice.id}`;
    row.title = voice.name;
    row.ariaSelected = voice.id === view.selected;
    row.classList.toggle("silent", !voice.gain);
    setShare(row, onMeter(decibels(voice.level)));
  }

  function explain(moment) {
    const [heading, text] = find("#explain").children;
    const id = view.selected ?? rows[0]?.id;
    const note = view.recording.notes.has(id) && view.recording.noteOn(id, moment.time);
    if (!note) {
      write(heading, view.event ? titleOf(view.event) : "");
      write(text, view.event?.detail ?? "Choose a voice to see why it is as loud as it is.");
      return;
    }
    const isListed = moment.voices.some((voice) => voice.id === id);
    const isCut = moment.voices.length < moment.live;
    const absence = isCut ? " (not among the loudest)" : " (not playing)";
    const isFresh = isListed && Math.abs(note.time - moment.time) < 1;
    const when = isFresh ? "" : `At ${figure(note.time, 1, "s")}: `;
    write(heading, titleOf(note) + (isListed ? "" : absence));
    write(text, note.text ? when + note.text : "Its turn to be explained has not come.");
  }

  return (moment) => {
    const passing = moment.voices.filter((v) =>
      matches(view.filter, v.name, v.entity, v.bus, v.gain ? "" : stateOf(v)),
    );
    rows = passing.sort(compare).slice(0, MOST_ROWS);
    headings.forEach((heading, index) => {
      heading.ariaSort =
        COLUMNS[index] === sorted ? (direction > 0 ? "ascending" : "descending") : null;
    });
    fill(table.tBodies[0], rows, create, update);
    table.setAttribute("aria-activedescendant", `voice-${view.selected}`);
    const heard = `${moment.voices.filter((voice) => voice.gain).length} heard`;
    const listed = moment.voices.length;
    const among = listed < moment.live ? `the loudest ${listed}` : listed;
    write(
      find("#voice-count"),
      rows.length < moment.live ? `${rows.length} of ${among}, ${heard}` : heard,
    );
    explain(moment);
  };
}
