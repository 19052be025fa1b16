// Times the mix workload in a browser, on the graph that the tests compare ssaudio with.
async function timeMix(job) {
  const clips = job.clips.map(decode);
  const music = decode(job.music);
  let best = Infinity;
  for (let round = 0; round < job.rounds; round++) {
    const ctx = new OfflineAudioContext(2, job.frames, job.rate);
    const buses = buildMix(ctx, job);
    const loop = (buffer, playbackRate, offset) => {
      const source = new AudioBufferSourceNode(ctx, { buffer, playbackRate, loop: true });
      source.start(0, offset);
      return source;
    };
    loop(music, 1, 0).connect(buses.music);
    for (const { clip, rate, offset, position, bus } of job.voices) {
      const [positionX, positionY, positionZ] = position;
      const panner = new PannerNode(ctx, { positionX, positionY, positionZ });
      chain(loop(clips[clip], rate, offset), panner, buses[bus]);
    }
    const begin = performance.now();
    const output = await ctx.startRendering();
    best = Math.min(best, performance.now() - begin);
    if (!output.getChannelData(0).at(-1)) throw new Error("the mix is silent");
  }
  return best / 1000;
}
