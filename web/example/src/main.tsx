/** A small photo editor that embeds Habitus. */
import { createElement, useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { habitus } from "./habitus";
import { paint, save } from "./photo";

function Darkroom() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [photo, setPhoto] = useState(0);
  const [filter, setFilter] = useState("");
  useEffect(() => paint(canvas.current, photo, filter), [photo, filter]);

  function next() {
    setPhoto(photo + 1);
    setFilter("");
    habitus.record("photo.next");
  }

  function apply(name: string) {
    setFilter(name);
    habitus.record("filter.apply", { name });
  }

  function saveAs(format: string) {
    save(canvas.current, format);
    habitus.record("photo.save", { format });
  }

  async function tell(form: FormData) {
    // React unmounts the app if an action rejects, and the editor must outlive a fault in Habitus.
    await habitus.memory.extract([{ role: "user", content: form.get("message") }]).catch(console.error);
  }

  return (
    <>
      <h1>Darkroom</h1>
      <canvas ref={canvas} width={576} height={200} role="img" aria-label="The photo" />
      <div>
        <button type="button" onClick={next}>
          Next photo
        </button>
        {["sepia", "grayscale"].map((name) => (
          <button type="button" key={name} onClick={() => apply(name)}>
            Apply {name}
          </button>
        ))}
        {["png", "webp"].map((format) => (
          <button type="button" key={format} onClick={() => saveAs(format)}>
            Save {format}
          </button>
        ))}
      </div>
      <form action={tell}>
        <input name="message" aria-label="Message" placeholder="I always save as WebP" required />
        <button type="submit">Send</button>
      </form>
      <h2>Your habits</h2>
      {createElement("habitus-ideas", { habitus })}
      {createElement("habitus-memory", { habitus })}
      {createElement("habitus-settings", { habitus })}
    </>
  );
}

createRoot(document.querySelector("main") as HTMLElement).render(<Darkroom />);
