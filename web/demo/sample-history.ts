/** A month of invented use, in IFClite's format, with two habits among the noise. */

type Action = [intent: string, params: Record<string, unknown>];

const DAY = 86_400_000;
/** The sample repeats after this many days, so it holds the same sessions whenever it is loaded. */
const DAYS = 28;
const LOAD: Action = ["model.load", { schema: "IFC4" }];
const FIRE_CHECK: Action[] = [LOAD, ["lens.apply", { id: "fire-rating" }], ["export.run", { format: "csv" }]];
const NOISE: Action[] = [
  ["selection.change", { count: 1 }],
  ["view.change", { mode: "3d" }],
  ["lens.apply", { id: "by-type" }],
  ["lens.apply", { id: "by-storey" }],
  ["query.run", { type: "IfcDoor" }],
  ["query.run", { type: "IfcSlab" }],
  ["query.run", { type: "IfcWindow" }],
  ["lens.clear", {}],
];
const WALL_CHECK: Action[] = [
  ["query.run", { type: "IfcWall", filter: "LoadBearing=true" }],
  ["lens.apply", { id: "structural" }],
];

/** A date always gets the same actions, so loading the sample again, even on another day, doubles nothing. */
export function sampleHistory(now: number): string {
  const today = Math.floor(now / DAY);
  const days = Array.from({ length: DAYS }, (_, index) => today - DAYS + index);
  const events = days.flatMap((day) =>
    actionsOn(day).map(([intent, params], index) => {
      const ts = new Date(day * DAY + (9 * 60 + index) * 60_000).toISOString();
      return { ts, intent, params, success: true };
    }),
  );
  return JSON.stringify({ version: 1, events });
}

function actionsOn(day: number): Action[] {
  if ([0, 6].includes(new Date(day * DAY).getUTCDay())) return [];
  const noise = (salt: number, length: number) =>
    Array.from({ length }, (_, index) => {
      const random = Math.abs(Math.sin((day % DAYS) * 12.9898 + (salt + index) * 78.233) * 43_758.5453) % 1;
      return NOISE[Math.floor(random * NOISE.length)] as Action;
    });
  return [
    ...(day % 7 === 5 ? [LOAD] : FIRE_CHECK),
    ...noise(0, 4),
    ...(day % 2 ? WALL_CHECK : []),
    ...noise(9, 3),
  ];
}
