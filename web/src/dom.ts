// Builds elements. A string always becomes a text node, never markup.

export type Child = Node | string | null | undefined | false;
type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<Omit<HTMLElementTagNameMap[Tag], 'style'>>;

const present = (children: Child[]): (Node | string)[] => children.filter((child): child is Node | string => !!child);

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

export function button(label: string, onclick: () => unknown, className = ''): HTMLButtonElement {
  return h('button', { type: 'button', className, onclick }, label);
}

export function link(label: string, href: string, className = 'button'): HTMLAnchorElement {
  return h('a', { href, className }, label);
}

export function row(...children: Child[]): HTMLElement {
  return h('div', 'row', ...children);
}

export function select(label: string, options: [value: string, text: string][]): HTMLSelectElement {
  return h('select', { ariaLabel: label }, ...options.map(([value, text]) => h('option', { value }, text)));
}

export function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button that opens the file chooser. */
export function fileButton(label: string, take: (file: File) => unknown): HTMLElement {
  const input = h('input', { type: 'file', className: 'unseen', ariaLabel: label });
  input.onchange = () => {
    const file = input.files?.[0];
    if (file) take(file);
    input.value = '';
  };
  return h('label', 'button', label, input);
}
