// A saved page, which is this one with a recording packed inside it, as page.py also writes.

import { find, make } from "dom.js";
import { bytesOf } from "recording.js";

const blank = document.documentElement.cloneNode(true); // no panel has drawn yet
const packed = find("#recording").textContent;
export const isSaved = packed !== "";

const through = (parts, stream) => new Response(new Blob(parts).stream().pipeThrough(stream));

export async function savedLines() {
  return (await through([bytesOf(packed)], new DecompressionStream("gzip")).text()).split("\n");
}

export async function save(lines) {
  const zipped = await through([lines.join("\n")], new CompressionStream("gzip")).blob();
  const reader = new FileReader();
  reader.readAsDataURL(zipped);
  await new Promise((resolve) => reader.addEventListener("load", resolve));
  blank.querySelector("#recording").textContent = reader.result.split(",")[1];
  const href = URL.createObjectURL(new Blob(["<!doctype html>", blank.outerHTML]));
  make("a", { href, download: "ssaudio-inspector.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
