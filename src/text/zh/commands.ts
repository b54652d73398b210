export const commands = {
  'Its folder is on the machine {machine}: {folder}': '它的文件夹在机器 {machine} 上：{folder}',
  'Its folder is gone: {folder}': '它的文件夹已不存在：{folder}',
  'Its folder cannot be entered: {cause}': '无法进入它的文件夹：{cause}',
  '{program} did not start. Check SHELL.': '{program} 未能启动。请检查 SHELL。',
  '{program} failed. Check VISUAL and EDITOR.': '{program} 出错。请检查 VISUAL 和 EDITOR。',
};
