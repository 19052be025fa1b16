// The row of figures at the top.

import { figure, fill, find, make, write } from "dom.js";

export function figures() {
  return ({ time, live, load, underruns, loudness }) => {
    const shown = [
      ["Time", figure(time, 1, "s")],
      ["Momentary", figure(loudness.momentary, 1, "LUFS")],
      ["Short-term", figure(loudness.short_term, 1, "LUFS")],
      ["Integrated", figure(loudness.integrated, 1, "LUFS")],
      ["True peak", figure(loudness.true_peak_db, 1, "dB"), loudness.true_peak_db > 0],
      ["Voices", `${live}`],
      ["Load", figure(100 * load, 1, "%"), load > 0.7],
      ["Streams run dry", `${underruns}`, underruns > 0],
    ];
    const create = () => make("div", {}, make("dt"), make("dd"));
    fill(find("#figures"), shown, create, (element, [name, text, alarm]) => {
      write(element.firstChild, name);
      write(element.lastChild, text);
      element.classList.toggle("alarm", alarm === true);
    });
  };
}
