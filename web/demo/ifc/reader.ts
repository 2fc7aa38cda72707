/** The worker that reads an IFC file. It answers with the model, or with what is wrong as text. */
import {
  IFCELEMENT,
  IFCOPENINGELEMENT,
  IFCRELCONTAINEDINSPATIALSTRUCTURE,
  IFCRELDEFINESBYPROPERTIES,
  IFCSPACE,
  IfcAPI,
} from "web-ifc";
import type { Entity, IfcModel, Shape } from "./model";

type Reference = { value: number };

addEventListener("message", ({ data }: MessageEvent<ArrayBuffer>) => {
  read(new Uint8Array(data)).then(postMessage, (error) =>
    postMessage(error?.message ?? "it could not be read"),
  );
});

async function read(bytes: Uint8Array): Promise<IfcModel> {
  const text = (part: Uint8Array) => new TextDecoder().decode(part);
  if (!text(bytes.subarray(0, 4096)).includes("ISO-10303-21"))
    throw new Error("it is not an IFC (STEP) file");
  if (!text(bytes.subarray(-4096)).includes("END-ISO-10303-21")) throw new Error("it is cut short");
  const api = new IfcAPI();
  await api.Init((file) => new URL(file, location.href).href, true);
  const model = api.OpenModel(bytes, { COORDINATE_TO_ORIGIN: true });
  if (model < 0) throw new Error("its IFC schema is not supported");
  return { schema: api.GetModelSchema(model), entities: entities(api, model), shapes: shapes(api, model) };
}

function entities(api: IfcAPI, model: number): Entity[] {
  const lines = (type: number) =>
    [...api.GetLineIDsWithType(model, type, true)].map((id) => api.GetLine(model, id));
  const follow = (reference?: Reference) => reference?.value && api.GetLine(model, reference.value);
  const byId = new Map<number, Entity>();
  for (const line of [...lines(IFCELEMENT), ...lines(IFCSPACE)]) {
    if (line.type === IFCOPENINGELEMENT) continue;
    byId.set(line.expressID, {
      expressId: line.expressID,
      globalId: line.GlobalId?.value ?? "",
      type: api.GetNameFromTypeCode(line.type),
      name: line.Name?.value ?? "",
      storey: "",
      properties: {},
    });
  }
  const related = (references: Reference[] | null) =>
    (references ?? []).flatMap(({ value }) => byId.get(value) ?? []);
  for (const relation of lines(IFCRELCONTAINEDINSPATIALSTRUCTURE)) {
    const storey = follow(relation.RelatingStructure)?.Name?.value ?? "";
    for (const entity of related(relation.RelatedElements)) entity.storey = storey;
  }
  for (const relation of lines(IFCRELDEFINESBYPROPERTIES)) {
    const set = follow(relation.RelatingPropertyDefinition);
    for (const property of (set?.HasProperties ?? set?.Quantities ?? []).map(follow)) {
      const { NominalValue, LengthValue, AreaValue, VolumeValue, Name } = property ?? {};
      const value = (NominalValue ?? LengthValue ?? AreaValue ?? VolumeValue)?.value;
      if (value == null || !Name) continue;
      for (const entity of related(relation.RelatedObjects)) entity.properties[Name.value] = value;
    }
  }
  return [...byId.values()].sort((a, b) => a.expressId - b.expressId);
}

function shapes(api: IfcAPI, model: number): Shape[] {
  const found: Shape[] = [];
  api.StreamAllMeshes(model, ({ expressID, geometries }) => {
    for (let index = 0; index < geometries.size(); index++) {
      const { geometryExpressID, flatTransformation, color } = geometries.get(index);
      const geometry = api.GetGeometry(model, geometryExpressID);
      found.push({
        expressId: expressID,
        vertices: api.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize()),
        indices: api.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize()),
        transform: flatTransformation,
        color: [color.x, color.y, color.z, color.w],
      });
      geometry.delete();
    }
  });
  return found;
}
