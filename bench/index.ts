// `npm run bench -- NAME`: the measurements that the docs report. With no name, the speed beside its peers.

/** Each is loaded only if it is run, since some need the window and its tools. */
const BENCHES: Record<string, () => Promise<void>> = {
  speed: async () => (await import('./speed.ts')).speed(),
  training: async () => (await import('./training.ts')).training(),
  gpu: async () => (await import('./gpu.ts')).gpu(),
  memory: async () => (await import('./memory.ts')).memory(),
  detection: async () => (await import('./detection.ts')).detection(),
  accuracy: async () => (await import('./accuracy.ts')).accuracy(),
  'error-rates': async () => (await import('./error-rates.ts')).errorRates(),
  corrections: async () => (await import('./corrections.ts')).corrections(),
  defects: async () => (await import('./shared-defects.ts')).sharedDefects(),
  namesakes: async () => (await import('./namesakes.ts')).namesakes(),
  people: async () => (await import('./people.ts')).grouping(),
  investigation: async () => (await import('./scale/investigation.ts')).investigation(),
  million: async () => (await import('./scale/million.ts')).million(),
  video: async () => (await import('./scale/video.ts')).video(),
  player: async () => (await import('./scale/player.ts')).player(),
  waits: async () => (await import('./scale/waits.ts')).waits(),
  seats: async () => (await import('./scale/seats.ts')).seats(),
  'three-million': async () => (await import('./scale/three-million.ts')).threeMillion(),
  features: async () => (await import('./scale/features.ts')).features(),
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : ['speed']) {
  const bench = BENCHES[name];
  if (!bench) throw new Error(`There is no benchmark ${name}. There are: ${Object.keys(BENCHES).join(', ')}.`);
  await bench();
}
