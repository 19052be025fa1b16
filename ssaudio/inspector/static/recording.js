// The last minute of frames, as recorder.py writes them.

export const SECONDS = 60;
export const KINDS = ["play", "steal", "skip", "warning", "underrun"];
const MOST_FRAMES = 2000;
const VOICE_FIELDS = ["level", "gain", "cutoff", "time", "distance", "range", "x", "z", "flags"];

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

export class Recording {
  frames = [];
  notes = new Map(); // by voice, oldest first

  add(line) {
    const frame = { ...JSON.parse(line), line };
    for (const [id, [name, entity, text, doors, time]] of Object.entries(frame.notes)) {
      const notes = this.notes.get(Number(id)) ?? [];
      this.notes.set(Number(id), [...notes, { name, entity, text, doors, time }]);
    }
    if (frame.time === undefined) return; // it has only notes, from before the minute
    frame.notes = null;
    frame.events = frame.events
      .map(([time, kind, name, entity, detail, id]) => ({ time, kind, name, entity, detail, id }))
      .sort((a, b) => a.time - b.time);
    this.frames.push(frame);
    const isOld = () => this.frames[0].time < frame.time - SECONDS;
    while (isOld() || this.frames.length > MOST_FRAMES) this.frames.shift();
    if (++this.#added % 100 === 0) this.#forgetNotes();
  }

  #added = 0;

  copy() {
    return Object.assign(new Recording(), { frames: [...this.frames], notes: new Map(this.notes) });
  }

  /** Returns the lines that `add` would make it again from. */
  lines() {
    const older = {};
    for (const [id, notes] of this.notes) {
      const note = notes.findLast(({ time }) => time <= this.frames[0].time);
      if (note) older[id] = [note.name, note.entity, note.text, note.doors, note.time];
    }
    return [JSON.stringify({ notes: older }), ...this.frames.map((frame) => frame.line)];
  }

  /** Returns the index of the first frame at or after a time, or else of the last. */
  indexAt(time) {
    const index = this.frames.findIndex((frame) => frame.time >= time);
    return index < 0 ? this.frames.length - 1 : index;
  }

  /** Returns what was last said of a voice by a time or, failing that, first said after it. */
  noteOn(id, time) {
    const notes = this.notes.get(id) ?? [];
    const known = notes.findLast((note) => note.text && note.time <= time);
    const unnamed = { name: "played through the C API", entity: null, text: null, doors: [] };
    return known ?? notes.find((note) => note.text) ?? notes.at(-1) ?? unnamed;
  }

  /** Unpacks a frame's buses, voices and map. */
  open(frame) {
    const buses = frame.buses.map(
      ([name, parent, peak, rms, compressed, ducked, gain, muted, solo, silenced, paused]) => ({
        name,
        parent,
        peak,
        rms,
        compressed,
        ducked,
        gain,
        muted,
        solo,
        silenced,
        paused,
      }),
    );
    const ids = new Float64Array(bytesOf(frame.ids).buffer);
    const columns = new Float32Array(bytesOf(frame.voices).buffer);
    const voices = Array.from(ids, (id, index) => {
      const { name, entity, doors } = this.noteOn(id, frame.time);
      const voice = { id, name, entity, doors };
      VOICE_FIELDS.forEach((field, row) => {
        voice[field] = columns[row * ids.length + index];
      });
      const { flags } = voice;
      const bus = buses[flags >> 3].name;
      return { ...voice, bus, placed: flags & 4, paused: flags & 2, virtual: flags & 1 };
    });
    const [puddles, doors] = [frame.puddles, frame.doors].map(landmarks);
    return { ...frame, buses, voices, puddles, doors };
  }

  #forgetNotes() {
    const [oldest] = this.frames;
    const listed = new Set(new Float64Array(bytesOf(oldest.ids).buffer));
    for (const [id, notes] of this.notes) {
      const last = notes.findLastIndex((note) => note.time < oldest.time);
      if (last === notes.length - 1 && !listed.has(id)) this.notes.delete(id);
      else if (last > 0) this.notes.set(id, notes.slice(last));
    }
  }
}

function landmarks(packed) {
  const numbers = new Float64Array(bytesOf(packed).buffer);
  return Array.from({ length: numbers.length / 4 }, (_, index) => {
    const [entity, x, z, size] = numbers.subarray(4 * index);
    return { entity, x, z, size };
  });
}
