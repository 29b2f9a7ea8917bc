// A button that saves a part of the page as a picture, for a slide or a handout.
import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { messageOf } from "../../state/notices";
import { useDocument } from "../shell/document-context";

interface Props {
  /** What it is a picture of, such as "stack". */
  name: string;
  of: () => Element | null | undefined;
  /** Set for as long as the picture takes, where only the rows in sight are drawn otherwise. */
  drawsAll?: Signal<boolean>;
}

export function SaveSvg({ name, of, drawsAll }: Props): JSX.Element {
  const doc = useDocument();
  const save = async (): Promise<void> => {
    try {
      const { savePicture } = await import("./picture");
      if (drawsAll) drawsAll.value = true;
      await new Promise(requestAnimationFrame);
      const element = of();
      if (!element) throw new Error("Nothing is drawn yet.");
      const stem = doc.view.peek().file.replace(/\.[^.]*$/, "") || "opsplit";
      savePicture(element, `${stem}-${name.replace(/\W+/g, "-")}.svg`);
    } catch (error) {
      doc.notices.notifyError("download", `Nothing was saved. ${messageOf(error)}`);
    } finally {
      if (drawsAll) drawsAll.value = false;
    }
  };
  return (
    <button type="button" class="save-svg" aria-label={`Save the ${name} as SVG`} onClick={save}>
      SVG
    </button>
  );
}
