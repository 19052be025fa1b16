// Holds what the page is looking at, and has each panel draw that.

import { buses } from "buses.js";
import { clamp, find, write } from "dom.js";
import { events } from "events.js";
import { figures } from "figures.js";
import { isSaved, save, savedLines } from "file.js";
import { map } from "map.js";
import { Recording } from "recording.js";
import { timeline } from "timeline.js";
import { tunables } from "tunables.js";
import { voices } from "voices.js";

let latest = new Recording();
let held = null; // while paused: a copy of the minute, and a place in it
let page = null; // the game's number for this page, while it is connected
let ending = "The game has gone"; // why it is no longer connected
let commands = Promise.resolve();
let isStale = false;

const view = {
  selected: null,
  event: null,
  filter: "",

  get recording() {
    return held?.recording ?? latest;
  },

  get index() {
    return held?.index ?? latest.frames.length - 1;
  },

  /** Whether the controls show the game as it is now, and so can steer it. */
  get isLive() {
    return page !== null && held === null;
  },

  goTo(index) {
    const recording = held?.recording ?? latest.copy();
    if (recording.frames.length)
      held = { recording, index: clamp(index, 0, recording.frames.length - 1) };
    view.redraw();
  },

  /** Chooses a voice. One that was too short for any frame is known only by its `event`. */
  select(id, event = null) {
    [view.selected, view.event] = [id, event];
    view.send("select", id);
    view.redraw();
  },

  /** Sends a command after those before it, so that a slider's last value is the one that holds. */
  send(kind, name, value = null) {
    if (page === null) return;
    const body = JSON.stringify([page, kind, name, value]);
    commands = commands.then(() => fetch("command", { method: "POST", body })).catch(console.error);
  },

  redraw() {
    if (!isStale) requestAnimationFrame(draw);
    isStale = true;
  },
};

const panels = [figures, buses, tunables, voices, map, events, timeline].map((panel) =>
  panel(view),
);

function draw() {
  isStale = false;
  const frame = view.recording.frames[view.index];
  const connection = page === null ? (frame ? ending : "Connecting") : "Live";
  const state = isSaved ? "Saved" : held ? "Paused" : connection;
  write(find("#state"), state);
  find("#state").dataset.state = state;
  write(find("#pause"), held ? "Resume" : "Pause");
  find("#save").hidden = isSaved || !frame;
  if (!frame) return;
  const moment = view.recording.open(frame);
  for (const panel of panels) panel(moment);
}

function togglePause() {
  if (held) held = null;
  else view.goTo(view.index);
  view.redraw();
}

function follow() {
  const source = new EventSource("frames");
  source.addEventListener("page", ({ data }) => {
    page = Number(data);
    latest = new Recording();
    if (view.selected) view.send("select", view.selected);
  });
  source.addEventListener("message", ({ data }) => {
    latest.add(data);
    if (!held) view.redraw();
  });
  source.addEventListener("error", () => {
    page = null;
    view.redraw();
  });
  source.addEventListener("displaced", () => {
    source.close();
    [page, ending] = [null, "Too many pages: reload"];
    view.redraw();
  });
  // A browser may keep a page that was left, and its solos would stay with it.
  addEventListener("pagehide", () => source.close(), { once: true });
}

async function unpack() {
  for (const line of await savedLines()) latest.add(line);
  find("#pause").hidden = true;
  view.redraw();
}

find("#pause").addEventListener("click", togglePause);
find("#save").addEventListener("click", () => save(view.recording.lines()));
addEventListener("resize", view.redraw);
addEventListener("pageshow", ({ persisted }) => persisted && !isSaved && follow());
addEventListener("keydown", (event) => {
  if (event.target.matches("input[type=search], select") || event.ctrlKey || event.metaKey) return;
  if (event.key === "/") find("#filter").focus();
  else if (event.key === " " && !isSaved && !event.target.matches("button")) togglePause();
  else return;
  event.preventDefault();
});
if (isSaved) await unpack();
else follow();
