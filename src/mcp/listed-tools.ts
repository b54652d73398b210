import { listTools } from './tool-list.ts';

/** Worked out when the bundle is built, which holds only the value. See bin/build.js. */
export const listedTools = listTools();
