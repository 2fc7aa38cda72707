// biome-ignore lint/correctness/noUnusedVariables: the sandbox calls it
function createSdk({ pipes, valves }) {
  const pipe = (id) => pipes.find((p) => p.id === id);
  return {
    pipes: {
      list: () => pipes,
      ofSystem: (system) => pipes.filter((p) => p.system === system),
      fetch: (id) => pipe(id),
      tagOf: (id) => pipe(id).tag,
      between: (floor, system) => pipes.filter((p) => p.floor === floor && p.system === system),
      search: (system, minLength, limit) =>
        pipes.filter((p) => p.system === system && p.length >= (minLength ?? 0)).slice(0, limit ?? 99),
      longerThan: (length, floor) =>
        pipes.filter((p) => p.length > length && (floor === undefined || p.floor === floor)),
    },
    stats: {
      getPipeCount: () => pipes.length,
      getValveCount: () => valves.length,
      getFloorCount: () => new Set(pipes.map((p) => p.floor)).size,
      getSystemCount: () => new Set(pipes.map((p) => p.system)).size,
    },
    valve: {
      all: () => valves,
      onPipe: (pipeId) => valves.filter((v) => v.pipe === pipeId),
      count: (pipeId, open) => valves.filter((v) => v.pipe === pipeId && v.open === open).length,
    },
    text: {
      table: (rows, { sep, head } = {}) => [head ?? "", ...rows].join(sep ?? ","),
    },
    measure: {
      length: (id) => pipe(id).length,
      bore: (id) => pipe(id).bore,
      totalLength: () => pipes.reduce((sum, p) => sum + p.length, 0),
      isLagged: (id) => (pipe(id).lagged ? "Y" : "N"),
      floorOf: (id) => pipe(id).floor,
      longest: (count) => [...pipes].sort((a, b) => b.length - a.length).slice(0, count ?? 3),
      tags: () => pipes.map((p) => p.tag),
      slope: (id) => pipe(id).id * 0.5,
      upTo: (length) => pipes.filter((p) => p.length <= length).length,
    },
    legacy: {
      weight: (id) => pipe(id).length * 3,
      summary: () => `${pipes.length} pipes`,
    },
  };
}
