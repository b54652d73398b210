// Checks a task's `output_schema` when it is accepted, and its answer afterwards.
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { limits } from '../../protocol/limits.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { abridged, jsonBytes } from '../../text/bytes.ts';
import { jsonIn, NoJson } from './json-in.ts';
import { workerCode } from './worker-code.ts';
import type { Finding, Question } from './worker.ts';

const heapMiB = 256;
const remarkLength = 200;
const fewAtOnce = pLimit(4);

/** The candidates of `best_of` share one schema, which is examined once. */
const examined = new WeakMap<object, Promise<Finding>>();

/** Refuses a schema that no answer could be validated against. Returns warnings. */
export async function checkSchema(schema: Question['schema']): Promise<string[]> {
  if (jsonBytes(schema) > limits.schemaBytes) {
    throw new Refusal('too_large', `output_schema is larger than ${limits.schemaBytes / 1024} KiB.`, {
      next: 'Describe only what your program reads, and move long descriptions to the brief.',
    });
  }
  if (!examined.has(schema)) examined.set(schema, ask({ schema }));
  const finding = await examined.get(schema)!;
  if ('fault' in finding) {
    throw new Refusal('invalid_argument', `output_schema cannot be used: ${abridged(finding.fault, 500)}.`, {
      next: 'Give a JSON Schema, such as {"type":"object","required":["ok"]}. A $ref may only point into the schema itself.',
    });
  }
  const unknown = finding.remarks.join(', ');
  return unknown
    ? [`JSON Schema does not know ${abridged(unknown, 400)}, so that part of output_schema checks nothing.`]
    : [];
}

/** Why the answer is not valid data. Empty if it is. An answer that could not be checked is not valid. */
export async function flawsIn(answer: string, schema: Question['schema']): Promise<string[]> {
  try {
    const finding = await ask({ schema, json: jsonIn(answer) });
    const flaws = 'fault' in finding ? [`it could not be validated: ${finding.fault}`] : finding.remarks;
    return flaws.map((flaw) => abridged(flaw, remarkLength));
  } catch (error) {
    if (error instanceof NoJson) return [error.message];
    throw error;
  }
}

function ask(question: Question): Promise<Finding> {
  return fewAtOnce(async () => {
    const resourceLimits = { maxOldGenerationSizeMb: heapMiB };
    const worker = new Worker(workerCode(), { eval: true, workerData: question, resourceLimits, execArgv: [] });
    let timer: NodeJS.Timeout | undefined;
    const finding = await new Promise<Finding>((resolve) => {
      const tooSlow = { fault: `that took more than ${limits.schemaSeconds} seconds` };
      worker.on('error', (error) => resolve({ fault: messageOf(error) }));
      // The time counts from when the worker has loaded, which can take long on a busy machine.
      worker.on('message', (message: 'ready' | Finding) => {
        if (message === 'ready') timer = setTimeout(resolve, limits.schemaSeconds * 1000, tooSlow);
        else resolve(message);
      });
    });
    clearTimeout(timer);
    await worker.terminate();
    return finding;
  });
}
