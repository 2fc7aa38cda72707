/** IFClite's method: counts contiguous runs of 2 to 5 intents, by string key, with the sessions of each. */
globalThis.countRuns = (events) => {
  const sessions = [];
  let last = Number.NEGATIVE_INFINITY;
  for (const event of events) {
    const at = Date.parse(event.ts);
    if (at - last > 30 * 60_000) sessions.push([]);
    sessions.at(-1).push(event.intent);
    last = at;
  }
  const runs = new Map();
  sessions.forEach((intents, session) => {
    for (let length = 2; length <= 5; length++) {
      for (let start = 0; start + length <= intents.length; start++) {
        const key = intents.slice(start, start + length).join(">");
        let run = runs.get(key);
        if (!run) {
          run = { count: 0, sessions: new Set() };
          runs.set(key, run);
        }
        run.count++;
        run.sessions.add(session);
      }
    }
  });
  return [...runs.values()].filter((run) => run.count >= 4 && run.sessions.size >= 2).length;
};
