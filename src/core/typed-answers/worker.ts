// Runs in a worker thread, so that no schema can stall the supervisor. `validator.ts` starts it and ends it.
import { parentPort, workerData } from 'node:worker_threads';
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';

export interface Question {
  schema: Record<string, unknown>;
  /** If absent, only the schema is checked. */
  json?: string;
}

/** `remarks` are the ways in which the JSON breaks the schema, or else the parts of the schema that check nothing. */
export type Finding = { remarks: string[] } | { fault: string };

const mostRemarks = 10;
const drafts = new Map([
  ['draft/2020-12', Ajv2020],
  ['draft/2019-09', Ajv2019],
  ['draft-07', Ajv],
  ['draft-06', Ajv],
]);

function compile({ $schema: named, ...schema }: Question['schema'], options: Options): ValidateFunction {
  const draft = typeof named === 'string' ? /json-schema\.org\/(.*)\/schema#?$/.exec(named)?.[1] : undefined;
  const Draft = drafts.get(named === undefined ? 'draft/2020-12' : (draft ?? ''));
  if (!Draft) throw new Error(`its $schema is none of these drafts: ${[...drafts.keys()].join(', ')}`);
  // An async schema validates to a promise, which is truthy and would count as valid.
  if (schema.$async) throw new Error('$async is not a part of JSON Schema');
  const ajv = new Draft({ strict: false, allErrors: true, ownProperties: true, multipleOfPrecision: 9, ...options });
  return formats.default(ajv).compile(schema);
}

/** JSON Schema ignores what it does not know, so a misspelt keyword would let any answer pass unnoticed. */
function unknownWordsIn(schema: Question['schema']): string[] {
  const found = new Set<string>();
  const note = (message: unknown): void => {
    const [, kind, word] = /unknown (keyword|format):? "(.*?)"/.exec(String(message)) ?? [];
    if (word !== undefined && !word.startsWith('x-')) found.add(`the ${kind} ${JSON.stringify(word)}`);
  };
  const logger = { log: note, warn: note, error: note };
  // Compile twice, because Ajv reports unknown keywords only in a mode that throws on unknown formats.
  compile(schema, { logger });
  compile(schema, { logger, strictSchema: 'log', validateFormats: false });
  return [...found];
}

function describe({ instancePath, message = 'is invalid', params }: ErrorObject): string {
  const detail: unknown = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
  return `${instancePath || 'the value'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`;
}

function remarksOn({ schema, json }: Question): string[] {
  if (json === undefined) return unknownWordsIn(schema).slice(0, mostRemarks);
  const validate = compile(schema, { logger: false });
  if (validate(JSON.parse(json))) return [];
  return validate.errors?.slice(0, mostRemarks).map(describe) ?? ['the value is invalid'];
}

function find(question: Question): Finding {
  try {
    return { remarks: remarksOn(question) };
  } catch (error) {
    return { fault: error instanceof Error ? error.message : String(error) };
  }
}

parentPort?.postMessage('ready');
parentPort?.postMessage(find(workerData as Question));
