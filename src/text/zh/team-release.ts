export const teamRelease = {};
