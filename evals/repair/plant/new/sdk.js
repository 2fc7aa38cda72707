// biome-ignore lint/correctness/noUnusedVariables: the sandbox calls it
function createSdk({ pipes, valves }) {
  const pipe = (id) => pipes.find((p) => p.id === id);
  return {
    pipes: {
      list: () => pipes,
      inSystem: (system) => pipes.filter((p) => p.system === system),
      byId: (id) => pipe(id),
      between: (system, floor) => pipes.filter((p) => p.floor === floor && p.system === system),
      search: (system, { minLength, limit } = {}) =>
        pipes.filter((p) => p.system === system && p.length >= (minLength ?? 0)).slice(0, limit ?? 99),
      where: ({ floor, length } = {}) =>
        pipes.filter((p) => p.length > length && (floor === undefined || p.floor === floor)),
    },
    labels: {
      tagOf: (id) => pipe(id).tag,
    },
    stats: {
      pipeCount: () => pipes.length,
      valveCount: () => valves.length,
      floorCount: () => new Set(pipes.map((p) => p.floor)).size,
      systemCount: () => new Set(pipes.map((p) => p.system)).size,
    },
    valves: {
      all: () => valves,
      onPipe: (pipeId) => valves.filter((v) => v.pipe === pipeId),
      tally: (open, pipeId) => valves.filter((v) => v.pipe === pipeId && v.open === open).length,
    },
    text: {
      table: (rows, { separator, head } = {}) => [head ?? "", ...rows].join(separator ?? ","),
    },
    measure: {
      length: (id) => pipe(id).length * 1000,
      diameter: (id) => pipe(id).bore * 1000,
      totalLength: () => pipes.filter((p) => p.system !== "gas").reduce((sum, p) => sum + p.length, 0),
      isLagged: (id) => pipe(id).lagged,
      floorOf: (id) => pipe(id).floor + 1,
      longest: (count) => [...pipes].sort((a, b) => b.length - a.length).slice(0, count ?? 1),
      tags: () => pipes.map((p) => p.tag).sort(),
      slope: (id) => (pipe(id).id * 0.5 * Math.PI) / 180,
      upTo: (length) => pipes.filter((p) => p.length < length).length,
    },
    cloud: {
      summary: () => `${pipes.length} pipes`,
    },
  };
}
