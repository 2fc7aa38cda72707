/** Writes a small two-storey building as IFC4. */
import type { PropertyValue } from "./model";

/** Its lowest corner and its size, in metres. */
type Box = [x: number, y: number, z: number, width: number, depth: number, height: number];

interface Part {
  type: "IfcWall" | "IfcSlab" | "IfcColumn" | "IfcDoor" | "IfcWindow";
  name: string;
  box: Box;
  properties: Record<string, PropertyValue>;
}

const HEIGHT = 3;
const COLORS = {
  IfcWall: "0.86,0.84,0.8",
  IfcSlab: "0.62,0.63,0.65",
  IfcColumn: "0.5,0.52,0.56",
  IfcDoor: "0.6,0.42,0.26",
  IfcWindow: "0.5,0.72,0.88",
};

/** The upper storey is set back behind a terrace, and has no roof, so that its rooms can be seen. */
function storey(level: number): Part[] {
  const z = level * HEIGHT;
  const front = level * 2.5;
  const depth = 9 - front;
  const outer = { FireRating: "REI 90", IsExternal: true, LoadBearing: true };
  const inner = (FireRating: string) => ({ FireRating, IsExternal: false, LoadBearing: false });
  const part = (type: Part["type"], name: string, box: Box, properties: Part["properties"]): Part => ({
    type,
    name,
    box,
    properties,
  });
  const wall = (name: string, box: Box, properties: Part["properties"]) =>
    part("IfcWall", name, box, properties);
  const window = (box: Box) => part("IfcWindow", "Window", box, { IsExternal: true });
  const column = (x: number) => part("IfcColumn", "Porch column", [x, -1.9, 0, 0.3, 0.3, 2.75], outer);
  const porch = [
    ...[0, 4.6, 9.2, 13.7].map(column),
    part("IfcDoor", "Entrance", [6.2, -0.04, 0, 1.6, 0.38, 2.2], { FireRating: "EI 30", IsExternal: true }),
  ];
  return [
    part("IfcSlab", "Floor", [0, -2, z - 0.25, 14, 11, 0.25], {
      ...outer,
      FireRating: "REI 120",
      IsExternal: false,
    }),
    wall("South wall", [0, front, z, 14, 0.3, 2.75], outer),
    wall("North wall", [0, 8.7, z, 14, 0.3, 2.75], outer),
    wall("West wall", [0, front + 0.3, z, 0.3, depth - 0.6, 2.75], outer),
    wall("East wall", [13.7, front + 0.3, z, 0.3, depth - 0.6, 2.75], outer),
    wall("Stair wall", [5, front + 0.3, z, 0.2, depth - 0.6, 2.75], inner("EI 60")),
    wall("Partition", [9.2, front + 0.3, z, 0.12, depth - 0.6, 2.75], inner("EI 30")),
    part("IfcDoor", "Stair door", [4.96, 6.5, z, 0.28, 0.9, 2.1], { FireRating: "EI 30", IsExternal: false }),
    part("IfcDoor", "Room door", [9.16, 6.5, z, 0.2, 0.9, 2.1], { IsExternal: false }),
    ...[0.9, 2.9, 9.8, 11.7].map((x) => window([x, front - 0.04, z + 0.9, 1.4, 0.38, 1.3])),
    ...[3.6, 6.2].map((y) => window([13.66, y, z + 0.9, 0.38, 1.4, 1.3])),
    ...(level === 0 ? porch : []),
  ];
}

export function sampleIfc(): string {
  const lines: string[] = [];
  const add = (entity: string) => `#${lines.push(`#${lines.length + 1}=${entity};`)}`;
  const id = () => `'0${String(lines.length).padStart(21, "0")}',$`;
  const reals = (...numbers: number[]) => numbers.map((number) => number.toFixed(3)).join(",");
  const at = (...point: number[]) =>
    add(`IFCAXIS2PLACEMENT3D(${add(`IFCCARTESIANPOINT((${reals(...point)}))`)},$,$)`);
  const origin = at(0, 0, 0);
  const centred = add(`IFCAXIS2PLACEMENT2D(${add("IFCCARTESIANPOINT((0.,0.))")},$)`);
  const up = add("IFCDIRECTION((0.,0.,1.))");
  const context = add(`IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,${origin},$)`);
  const units = add(`IFCUNITASSIGNMENT((${add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)")}))`);
  const project = add(`IFCPROJECT(${id()},'Sample',$,$,$,$,(${context}),${units})`);
  const building = add(`IFCBUILDING(${id()},'Sample building',$,$,$,$,$,.ELEMENT.,$,$,$)`);
  add(`IFCRELAGGREGATES(${id()},$,$,${project},(${building}))`);

  function element({ type, name, box: [x, y, z, width, depth, height], properties }: Part): string {
    const profile = add(`IFCRECTANGLEPROFILEDEF(.AREA.,$,${centred},${reals(width, depth)})`);
    const solid = add(`IFCEXTRUDEDAREASOLID(${profile},${origin},${up},${reals(height)})`);
    const shading = add(`IFCSURFACESTYLESHADING(${add(`IFCCOLOURRGB($,${COLORS[type]})`)},0.)`);
    add(`IFCSTYLEDITEM(${solid},(${add(`IFCSURFACESTYLE($,.BOTH.,(${shading}))`)}),$)`);
    const body = add(`IFCSHAPEREPRESENTATION(${context},'Body','SweptSolid',(${solid}))`);
    const shape = add(`IFCPRODUCTDEFINITIONSHAPE($,$,(${body}))`);
    const place = add(`IFCLOCALPLACEMENT($,${at(x + width / 2, y + depth / 2, z)})`);
    const rest = type === "IfcDoor" || type === "IfcWindow" ? "$,$,$,$,$,$" : "$,$";
    const made = add(`${type.toUpperCase()}(${id()},'${name}',$,$,${place},${shape},${rest})`);
    const values = Object.entries(properties).map(([key, value]) => {
      const typed =
        typeof value === "boolean" ? `IFCBOOLEAN(.${value ? "T" : "F"}.)` : `IFCLABEL('${value}')`;
      return add(`IFCPROPERTYSINGLEVALUE('${key}',$,${typed},$)`);
    });
    const set = add(`IFCPROPERTYSET(${id()},'Pset_${type.slice(3)}Common',$,(${values}))`);
    add(`IFCRELDEFINESBYPROPERTIES(${id()},$,$,(${made}),${set})`);
    return made;
  }

  const storeys = ["Ground floor", "First floor"].map((name, level) => {
    const made = add(`IFCBUILDINGSTOREY(${id()},'${name}',$,$,$,$,$,.ELEMENT.,${reals(level * HEIGHT)})`);
    const elements = storey(level).map(element);
    add(`IFCRELCONTAINEDINSPATIALSTRUCTURE(${id()},$,$,(${elements}),${made})`);
    return made;
  });
  add(`IFCRELAGGREGATES(${id()},$,$,${building},(${storeys}))`);
  const header =
    "FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('IFC4'));";
  return `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n${lines.join("\n")}\nENDSEC;\nEND-ISO-10303-21;\n`;
}
