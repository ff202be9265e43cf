// A form that shows a refusal beside its field, and keeps what was typed.

import { type Child, h } from './dom';
import { messageOf } from './task';

export class Field {
  readonly element: HTMLFormElement;
  private readonly message = h('p', { className: 'error', role: 'alert' });

  constructor(
    readonly input: HTMLInputElement | HTMLTextAreaElement,
    action: string,
    submit: (text: string) => unknown,
    ...beside: Child[]
  ) {
    Object.assign(input, { spellcheck: false, autocapitalize: 'off', autocomplete: 'off' });
    this.element = h('form', 'field', h('div', 'row', input, ...beside, h('button', {}, action)), this.message);
    this.element.onsubmit = event => {
      event.preventDefault();
      void this.attempt(() => submit(input.value));
    };
  }

  /** Whether the work went well. */
  async attempt(work: () => unknown): Promise<boolean> {
    this.message.textContent = '';
    this.input.ariaInvalid = null;
    try {
      await work();
      return true;
    } catch (error) {
      this.message.textContent = messageOf(error);
      this.input.ariaInvalid = 'true';
      return false;
    }
  }
}
