/** The pages make all their elements here, where a string can only become text. */

export type Child = Node | string | number | false | null | undefined | Child[];

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML" | "dataset">
> & { dataset?: Record<string, string> };

function nodes(child: Child): Node[] {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child === null || child === undefined) return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  { dataset, ...properties }: Properties<Tag>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...nodes(children));
  Object.assign(made, properties);
  Object.assign(made.dataset, dataset);
  return made;
}

/** `about` tells it from others with the same text, for screen readers and for `show`. */
export function button(text: string, about: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element(
    "button",
    { type: "button", ariaLabel: `${text} ${about}`.trim(), className, onclick },
    text,
  );
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as Kind;
}

/** Gives `parent` these children. Those that look the same stay, with their focus, selection and handlers. */
export function show(parent: Node, ...children: Child[]): void {
  const wanted = nodes(children);
  for (const [at, node] of wanted.entries()) {
    const old = parent.childNodes[at];
    if (!old) parent.appendChild(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) show(old, [...node.childNodes]);
    else old.replaceWith(node);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

export function onSubmit(id: string, handle: () => void): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
