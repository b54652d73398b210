export const teamFiles = {};
