// The last minute from left to right: level, load, and a lane for each kind of event.

import { clamp, colour, figure, find, onMeter, startDrawing } from "dom.js";
import { KINDS, SECONDS } from "recording.js";

const [LEFT, RIGHT, TOP, AXIS] = [92, 14, 8, 18];
const [LOAD_HEIGHT, LANE] = [20, 11];

export function timeline(view) {
  const canvas = find("#timeline");
  let [start, span] = [0, 1];
  const xOf = (time) => LEFT + ((time - start) / span) * (canvas.clientWidth - LEFT - RIGHT);

  function scrub(event) {
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const share = (event.offsetX - LEFT) / (canvas.clientWidth - LEFT - RIGHT);
    view.goTo(view.recording.indexAt(start + share * span));
  }
  canvas.addEventListener("pointerdown", scrub);
  canvas.addEventListener("pointermove", scrub);
  canvas.addEventListener("keydown", (event) => {
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageUp: -50,
      PageDown: 50,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    view.goTo(view.index + steps[event.key] * (event.shiftKey ? 10 : 1));
  });

  function area(pen, frames, bottom, height, share) {
    pen.beginPath();
    pen.moveTo(xOf(frames[0].time), bottom);
    for (const frame of frames) pen.lineTo(xOf(frame.time), bottom - height * share(frame));
    pen.lineTo(xOf(frames.at(-1).time), bottom);
    pen.fill();
  }

  function drawAxis(pen, height) {
    const step = span > 30 ? 5 : span > 12 ? 2 : 1;
    pen.textAlign = "center";
    for (let time = Math.ceil(start / step) * step; time <= start + span; time += step) {
      pen.fillStyle = colour("line");
      pen.fillRect(Math.round(xOf(time)), TOP, 1, height - AXIS - TOP);
      pen.fillStyle = colour("dim");
      pen.fillText(`${time} s`, xOf(time), height - AXIS / 2);
    }
    pen.textAlign = "right";
  }

  function drawEvents(pen, frames, top) {
    KINDS.forEach((kind, lane) => {
      const y = top + lane * LANE;
      pen.fillStyle = colour(kind);
      pen.fillText(kind, LEFT - 8, y + LANE / 2);
      const xs = new Set(); // a busy game has many events to a pixel
      for (const { events } of frames) {
        for (const event of events)
          if (event.kind === kind) xs.add(Math.round(Math.max(xOf(event.time), LEFT)));
      }
      for (const x of xs) pen.fillRect(x - 1, y + 2, lane < 3 ? 2 : 4, LANE - 3);
    });
  }

  return (moment) => {
    const { frames } = view.recording;
    const { pen, height } = startDrawing(canvas);
    start = frames[0].time;
    span = clamp(frames.at(-1).time - start, 5, SECONDS);
    const lanesTop = height - AXIS - KINDS.length * LANE;
    const levelBottom = lanesTop - LOAD_HEIGHT - 4;
    const mostLoad = Math.max(0.05, ...frames.map((frame) => frame.load));
    drawAxis(pen, height);

    pen.fillStyle = "#a78bfa44";
    area(pen, frames, levelBottom, levelBottom - TOP, ({ loudness }) =>
      onMeter(loudness.momentary_peak_db),
    );
    pen.fillStyle = colour("accent");
    area(pen, frames, levelBottom, levelBottom - TOP, ({ loudness }) =>
      onMeter(loudness.momentary),
    );
    pen.fillText("peak, LUFS", LEFT - 8, (TOP + levelBottom) / 2);
    pen.fillStyle = colour("dim");
    pen.fillText("0", LEFT - 8, TOP + 2);
    pen.fillText("−60", LEFT - 8, levelBottom - 4);
    area(pen, frames, lanesTop - 2, LOAD_HEIGHT, (frame) => frame.load / mostLoad);
    pen.fillText(`load to ${figure(100 * mostLoad, 0)}%`, LEFT - 8, lanesTop - LOAD_HEIGHT / 2);
    drawEvents(pen, frames, lanesTop);

    pen.fillStyle = colour("text");
    pen.fillRect(Math.round(xOf(moment.time)) - 1, 2, 2, height - AXIS);
    Object.assign(canvas, {
      ariaValueMin: start,
      ariaValueMax: frames.at(-1).time,
      ariaValueNow: moment.time,
      ariaValueText: figure(moment.time, 1, "s"),
    });
  };
}
