export const firstScreen = {};
