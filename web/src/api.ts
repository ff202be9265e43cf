// Speaks to the server.

import type { Progress } from './types';

interface Status<Result, Part> {
  job: string | null;
  progress: Progress | null;
  parts: Part[];
  result: Result;
}

export interface Watcher<Part = never> {
  signal: AbortSignal;
  progress?: (progress: Progress | null) => void;
  part?: (part: Part) => void;
}

/** A GET if there is no body. A refusal throws its message. */
export async function request<Result>(path: string, body?: object): Promise<Result> {
  const init = body && { method: 'POST', body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${path}`, init).catch(() => {
    throw new Error('Torres does not answer. Is `torres serve` still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Result;
}

/** Starts a job, and follows it until it ends. The signal stops it. */
export async function job<Result, Part = never>(path: string, body: object, watcher: Watcher<Part>): Promise<Result> {
  let status = await request<Status<Result, Part>>(path, body);
  let seen = 0;
  for (;;) {
    if (watcher.signal.aborted && status.job) await fetch(`api/jobs/${status.job}/0`, { method: 'DELETE' });
    watcher.signal.throwIfAborted();
    status.parts.forEach(part => watcher.part?.(part));
    seen += status.parts.length;
    if (!status.job) return status.result;
    watcher.progress?.(status.progress);
    status = await request(`jobs/${status.job}/${seen}`);
  }
}
