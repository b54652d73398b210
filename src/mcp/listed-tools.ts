import { listTools } from './tool-list.ts';

/** Computed at build time: the bundle contains only the resulting value. See bin/build.js. */
export const listedTools = listTools();
