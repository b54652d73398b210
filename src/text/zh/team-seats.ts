export const teamSeats = {};
