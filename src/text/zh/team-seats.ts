export const teamSeats = {
  'Write limits': '写入范围',
  Gates: '关卡',
};
