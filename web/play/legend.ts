import { byId, element, show } from "../page/dom.ts";
import type { Binding } from "./game.ts";

const keyNames: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Mouse0: "Click",
  Mouse1: "Middle click",
  Mouse2: "Right click",
  Escape: "Esc",
};

/** Of two axes, in the order of "WASD". Each direction shows its first key. */
function keysToShow({ keys, axes }: Binding): string[] {
  const turned = axes.toReversed();
  const directions = [...turned.map((axis) => axis.negative[0]), ...turned.map((axis) => axis.positive[0])];
  return [...directions.filter((key) => key !== undefined), ...keys];
}

/** Its keys can be pressed with a finger too. */
export function showLegend(bindings: Binding[], setKey: (key: string, isDown: boolean) => void): void {
  const cap = (key: string) => {
    const made = element("kbd", { dataset: { key } }, keyNames[key] ?? key.replace(/^(Key|Digit)|Left$/, ""));
    made.onpointerdown = (event) => {
      event.preventDefault();
      made.setPointerCapture(event.pointerId);
      if (key !== "Pointer") setKey(key, true);
    };
    made.onlostpointercapture = () => setKey(key, false);
    return made;
  };
  const entry = (binding: Binding) =>
    element(
      "div",
      { className: "glass row" },
      keysToShow(binding).map(cap),
      element("span", {}, binding.label),
    );
  show(byId("legend"), bindings.map(entry));
}

export function showHeld(held: ReadonlySet<string>): void {
  for (const cap of byId("legend").querySelectorAll("kbd"))
    cap.classList.toggle("held", held.has(cap.dataset.key ?? ""));
}
