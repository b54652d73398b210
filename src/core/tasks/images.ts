// The images of a brief. They are read once, when the request is accepted, and stored beside the brief. So a task
// that waits gets what was meant, even if the screenshot has since been deleted or overwritten.
import { isAbsolute } from 'node:path';
import { fileTypeFromBuffer } from 'file-type/core';
import type { Environment, Machine } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Image } from '../../providers/provider.ts';
import { saveMessage } from '../../store/messages.ts';
import type { Statement } from '../../store/sqlite.ts';
import type { StoredImage } from '../../store/tasks.ts';
import { imageFormats } from './image-formats.ts';
import type { Messages } from './messages.ts';

const missingCode = 44;

// Reads only regular files, because a pipe or a device might never end. One byte past the limit shows a file too large.
const readScript = `[ -e "$1" ] || exit ${missingCode}
  [ -f "$1" ] || { echo 'it is not a file' >&2; exit 1; }
  [ -r "$1" ] || { echo 'permission denied' >&2; exit 1; }
  head -c ${limits.imageBytes + 1} <"$1" | base64`;

/** An image that has been read and checked, and is not yet stored. */
export interface NewImage {
  stored: StoredImage;
  /** In base64. */
  data: string;
}

/** Each path is looked for on `machines`, in order. */
export async function readImages(paths: string[], machines: Machine[], env: Environment): Promise<NewImage[]> {
  const images: NewImage[] = [];
  for (const path of paths) {
    images.push(await readImage(path, [...new Set(machines)], env));
    if (images.reduce((sum, { stored }) => sum + stored.bytes, 0) <= limits.allImagesBytes) continue;
    throw new Refusal('too_large', `Together the images exceed ${limits.allImagesBytes / 2 ** 20} MiB.`, {
      next: 'Send fewer, or scale them down.',
    });
  }
  return images;
}

async function readImage(path: string, machines: Machine[], env: Environment): Promise<NewImage> {
  if (!isAbsolute(path))
    throw invalid(path, 'is not an absolute path', 'Give an absolute path. A "~" is not expanded.');
  const bytes = await bytesAt(path, machines, env);
  if (bytes.length > limits.imageBytes) {
    const message = `The image ${JSON.stringify(path)} is larger than ${limits.imageBytes / 2 ** 20} MiB.`;
    throw new Refusal('too_large', message, { next: 'Scale it down, crop it, or save it as JPEG.' });
  }
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const isWhole = type && imageFormats[type.mime];
  if (!isWhole) {
    const cause = type ? `has the format ${type.ext.toUpperCase()}` : bytes.length > 0 ? 'is not an image' : 'is empty';
    throw invalid(path, cause, 'Give a PNG, JPEG, GIF or WebP file. For any other file, put its path in the brief.');
  }
  if (!isWhole(bytes)) throw invalid(path, 'is cut off', 'Save or download it again.');
  const stored = { id: `image-${newId()}`, path, mime_type: type.mime, bytes: bytes.length };
  return { stored, data: bytes.toString('base64') };
}

async function bytesAt(path: string, machines: Machine[], env: Environment): Promise<Buffer> {
  const asked = machines.filter(({ isConnected }) => isConnected);
  for (const machine of asked) {
    const argv = ['/bin/sh', '-c', readScript, 'sh', path];
    const { code, stdout, stderr } = await machine.run({ argv, cwd: '/', env: machine.inherited(env) });
    if (code === 0 && stderr === '') return Buffer.from(stdout, 'base64');
    if (code !== missingCode) throw invalid(path, `cannot be read: ${stderr.trim()}`, 'Give the path of an image.');
  }
  const places = asked.length > 1 ? ` here or on ${asked.at(-1)?.name}` : '';
  throw invalid(path, `does not exist${places}`, 'Check the path.');
}

function invalid(path: string, cause: string, next: string): Refusal {
  return new Refusal('invalid_argument', `The image ${JSON.stringify(path)} ${cause}.`, { next });
}

/** The images are pruned with the task or the meeting `workId`. */
export function saveImages(images: NewImage[], workId: string): Statement[] {
  return images.flatMap(({ stored, data }) => saveMessage(stored.id, data, workId));
}

export function loadImages(images: StoredImage[], messages: Messages): Promise<Image[]> {
  return Promise.all(
    images.map(async ({ id, mime_type }) => ({ mimeType: mime_type, data: (await messages.page(id)).output })),
  );
}
