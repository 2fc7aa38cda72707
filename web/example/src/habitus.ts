import { createHabitus } from "habitus";
import "habitus/components/ideas";
import "habitus/components/memory";

export const habitus = createHabitus({
  name: "darkroom",
  assets: "habitus/",
  terms: ["WebP", "sRGB"],
  vocabulary: {
    intents: {
      "photo.next": { wording: "open next photo" },
      "filter.apply": { wording: "apply[ {name}] filter", params: { name: { kind: "label" } } },
      "photo.save": { wording: "save[ as {format}]", params: { format: { kind: "label" } } },
    },
  },
});
