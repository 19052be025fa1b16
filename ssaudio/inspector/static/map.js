// The world from above, in metres: x to the right, and z down the screen.

import { clamp, colour, decibels, find, onMeter, startDrawing } from "dom.js";

const LABELLED = 10; // the loudest so many have their names and ranges drawn
const MARGIN = 36;
const FAR = 1e12; // the ECS puts a sound with a bad position beyond this

export function map(view) {
  const canvas = find("#map");
  let camera = null; // its centre, and the pixels in a metre
  let fits = true;
  let placed = [];
  const onScreen = ({ x, z }) => [
    canvas.clientWidth / 2 + (x - camera.x) * camera.scale,
    canvas.clientHeight / 2 + (z - camera.z) * camera.scale,
  ];

  function steer(right, down, zoom = 1) {
    if (!camera) return;
    const { x, z, scale } = camera;
    camera = { x: x + right / scale, z: z + down / scale, scale: clamp(scale * zoom, 1e-9, 1e4) };
    fits = false;
    view.redraw();
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    const isUnder = ([x, y]) => Math.hypot(x - event.offsetX, y - event.offsetY) < 9;
    const voice = placed.find((each) => isUnder(onScreen(each)));
    if (voice) view.select(voice.id);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) steer(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    steer(0, 0, Math.exp(-event.deltaY / 500));
  });
  canvas.addEventListener("keydown", (event) => {
    const moves = {
      ArrowLeft: [-40, 0],
      ArrowRight: [40, 0],
      ArrowUp: [0, -40],
      ArrowDown: [0, 40],
      "+": [0, 0, 1.4],
      "=": [0, 0, 1.4],
      "-": [0, 0, 1 / 1.4],
      0: [0, 0],
    };
    if (!(event.key in moves) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    steer(...moves[event.key]);
    fits = event.key === "0";
    if (fits) camera = null;
  });

  /** Frames everything, but keeps still for as long as that is in sight and not too small. */
  function fit(things, width, height) {
    const ends = (axis, way) =>
      way * things.reduce((most, t) => Math.max(most, way * t[axis] + (t.radius ?? 0)), -Infinity);
    const [left, right, top, bottom] = [ends("x", -1), ends("x", 1), ends("z", -1), ends("z", 1)];
    const room = (pixels, metres) => Math.max(pixels - 2 * MARGIN, 20) / Math.max(metres, 10);
    const scale = Math.min(room(width, right - left), room(height, bottom - top));
    const isInSight = ([x, y]) => x > 10 && x < width - 10 && y > 10 && y < height - 10;
    const corners = [
      { x: left, z: top },
      { x: right, z: bottom },
    ];
    if (camera && scale < 2 * camera.scale && corners.map(onScreen).every(isInSight)) return;
    camera = { x: (left + right) / 2, z: (top + bottom) / 2, scale };
  }

  function circle(pen, at, radius) {
    pen.beginPath();
    if (radius < 1e5) pen.arc(...onScreen(at), Math.max(radius, 0), 0, 2 * Math.PI);
  }

  function drawGrid(pen, width, height) {
    const metres = 10 ** Math.ceil(Math.log10(16 / camera.scale));
    const step = metres * camera.scale;
    const [x, y] = onScreen({ x: 0, z: 0 });
    pen.fillStyle = "#ffffff0a";
    for (let at = x % step; at < width; at += step) pen.fillRect(Math.round(at), 0, 1, height);
    for (let at = y % step; at < height; at += step) pen.fillRect(0, Math.round(at), width, 1);
    pen.fillStyle = colour("dim");
    pen.fillRect(10, height - 11, step, 2);
    pen.fillText(`${Number(metres.toPrecision(1))} m`, step + 15, height - 10);
    const key = [
      ["▲ listener", "text"],
      ["● sound", "play"],
      ["■ door", "steal"],
      ["◯ puddle", "skip"],
    ];
    let right = width;
    for (const [text, name] of key.reverse()) {
      right -= pen.measureText(text).width + 10;
      pen.fillStyle = colour(name);
      pen.fillText(text, right, height - 10);
    }
  }

  function drawLandmarks(pen, { puddles, doors }) {
    [pen.fillStyle, pen.strokeStyle] = ["#6cb6ff22", colour("skip")];
    for (const puddle of puddles) {
      circle(pen, puddle, puddle.size * camera.scale);
      pen.fill();
      pen.stroke();
    }
    pen.fillStyle = pen.strokeStyle = colour("steal");
    const side = doors.length > 50 ? 5 : 10;
    for (const door of doors) {
      const [x, y] = onScreen(door).map((at) => at - side / 2);
      pen.strokeRect(x, y, side, side);
      pen.fillRect(x, y, side, side * clamp(1 - door.size, 0, 1)); // as far as it is shut
    }
  }

  function drawWays(pen, voices, doors, listener) {
    const byEntity = new Map(doors.map((door) => [door.entity, door]));
    for (const voice of voices) {
      const isChosen = voice.id === view.selected;
      if (!isChosen && !(voice.doors.length && voice.gain)) continue;
      const way = [
        voice.placed && voice,
        ...voice.doors.map((door) => byEntity.get(door)),
        listener,
      ];
      [pen.strokeStyle, pen.lineWidth] = isChosen ? [colour("accent"), 2] : ["#4fd6a666", 1];
      pen.beginPath();
      for (const place of way.filter(Boolean)) pen.lineTo(...onScreen(place));
      pen.stroke();
    }
    pen.lineWidth = 1;
  }

  function drawVoices(pen, width) {
    const radiusOf = (voice) => 2.5 + 4.5 * onMeter(decibels(voice.level));
    const colourOf = (voice) =>
      voice.id === view.selected ? "accent" : voice.gain ? "play" : "dim";
    for (const voice of placed.toReversed()) {
      pen.fillStyle = colour(colourOf(voice));
      circle(pen, voice, radiusOf(voice) * (placed.length > 200 ? 0.5 : 1));
      pen.fill();
    }
    const taken = [];
    placed.forEach((voice, rank) => {
      const [isChosen, radius] = [voice.id === view.selected, radiusOf(voice)];
      if (rank >= LABELLED && !isChosen) return;
      pen.strokeStyle = isChosen ? colour("accent") : "#4fd6a62a";
      circle(pen, voice, voice.range * camera.scale);
      pen.stroke();
      const [x, y] = onScreen(voice);
      const name = voice.name.slice(0, 30);
      const length = pen.measureText(name).width;
      const left = x + length + 12 < width ? x + radius + 3 : x - radius - 3 - length;
      if (taken.some(([a, b, c]) => left < b && left + length > a && Math.abs(y - c) < 12)) return;
      taken.push([left, left + length, y]);
      pen.fillStyle = "#161a25cc";
      pen.fillRect(left - 2, y - 16, length + 4, 13);
      pen.fillStyle = colour(colourOf(voice));
      pen.fillText(name, left, y - 9);
    });
  }

  function drawListener(pen, listener, facing) {
    pen.translate(...onScreen(listener));
    pen.rotate(facing);
    [pen.fillStyle, pen.strokeStyle] = [colour("text"), colour("back")];
    const arrow = new Path2D("M 10 0 L -7 7 L -3 0 L -7 -7 Z");
    pen.fill(arrow);
    pen.stroke(arrow);
  }

  return (moment) => {
    const { pen, width, height } = startDrawing(canvas);
    const [x, z, aheadX, aheadZ] = moment.listener;
    const listener = { x, z };
    placed = moment.voices.filter((voice) => voice.placed && Math.abs(voice.x) < FAR);
    placed.sort((a, b) => b.gain - a.gain || a.id - b.id);
    const puddles = moment.puddles.map((puddle) => ({
      ...puddle,
      radius: puddle.size < FAR ? puddle.size : 0,
    }));
    if (fits) fit([listener, ...placed, ...puddles, ...moment.doors], width, height);
    drawGrid(pen, width, height);
    drawLandmarks(pen, moment);
    drawWays(pen, moment.voices, moment.doors, listener);
    drawVoices(pen, width);
    drawListener(pen, listener, Math.atan2(aheadZ, aheadX));
  };
}
