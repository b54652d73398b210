// A terminal's cells as an SVG picture.

const cell = { width: 8.4, height: 18 };
const margin = 14;

const looks = {
  dark: {
    back: '#15181e',
    fore: '#d5dae3',
    colours:
      '15181e f07178 8fcf8a e9c46a 6ca9f0 c99be8 5ccfd6 d5dae3 6b7382 ff8f95 a9e3a4 f5d88a 8fc0ff ddb6f5 82e3e8 ffffff',
  },
  light: {
    back: '#fdfdfb',
    fore: '#24292f',
    colours:
      '24292f cf222e 1a7f37 9a6700 0969da 8250df 1b7c83 6e7781 57606a a40e26 2da44e bf8700 218bff a475f9 3192aa 8c959f',
  },
};

// Fonts leave gaps between rows, so box-drawing characters are drawn as paths that start at the middle of the cell.
const [x, y] = [cell.width / 2, cell.height / 2];
const corner = (across, down) => `m${across * x} 0q${-across * x} 0 ${-across * x} ${down * x}v${down * (y - x)}`;
const strokes = {
  '─': `m${-x} 0h${2 * x}`,
  '│': `m0 ${-y}v${2 * y}`,
  '├': `m0 ${-y}v${2 * y}m0 ${-y}h${x}`,
  '┤': `m0 ${-y}v${2 * y}m0 ${-y}h${-x}`,
  '╭': corner(1, 1),
  '╮': corner(-1, 1),
  '╰': corner(1, -1),
  '╯': corner(-1, -1),
};

function colourOf(value, isRgb, look) {
  const hex = (parts) => `#${Buffer.from(parts).toString('hex')}`;
  if (isRgb) return hex([value >> 16, value >> 8, value]);
  if (value < 16) return `#${look.colours.split(' ')[value]}`;
  if (value >= 232) return hex(Array(3).fill(8 + (value - 232) * 10));
  return hex([36, 6, 1].map((step) => Math.floor((value - 16) / step) % 6).map((level) => level && 55 + level * 40));
}

const round = (number) => Number(number.toFixed(1));
const escaped = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

export function svgOf(terminal, background: keyof typeof looks = 'dark') {
  const look = looks[background];
  const boxes = [];
  const texts = [];
  const paths = new Map();
  for (let row = 0; row < terminal.rows; row++) {
    const line = terminal.buffer.active.getLine(terminal.buffer.active.baseY + row);
    const top = margin + row * cell.height;
    let run;
    for (let column = 0; column < terminal.cols; column++) {
      const at = line.getCell(column);
      const [left, text] = [round(margin + column * cell.width), at.getChars()];
      let fore = at.isFgDefault() ? look.fore : colourOf(at.getFgColor(), at.isFgRGB(), look);
      let back = at.isBgDefault() ? undefined : colourOf(at.getBgColor(), at.isBgRGB(), look);
      if (at.isInverse()) [fore, back] = [back ?? look.back, fore];
      if (back)
        boxes.push(`<rect x="${left}" y="${top}" width="${cell.width + 0.4}" height="${cell.height}" fill="${back}"/>`);
      const dim = at.isDim() ? ' opacity=".55"' : '';
      if (strokes[text]) {
        const pen = `stroke="${fore}"${dim}`;
        paths.set(pen, `${paths.get(pen) ?? ''}M${round(left + x)} ${top + y}${strokes[text]}`);
      }
      if (strokes[text] || !text.trim()) {
        run = undefined;
        continue;
      }
      const style = [
        `fill="${fore}"${dim}`,
        at.isBold() && 'font-weight="bold"',
        at.isItalic() && 'font-style="italic"',
        at.isUnderline() && 'text-decoration="underline"',
      ]
        .filter(Boolean)
        .join(' ');
      // Only ASCII is sure to be one cell wide in the reader's font.
      const isAscii = /^[!-~]$/.test(text);
      if (run?.style === style && isAscii) run.text += text;
      else texts.push((run = { left, top, style, text }));
      if (!isAscii) run = undefined;
    }
  }
  const [width, height] = [round(terminal.cols * cell.width + 2 * margin), terminal.rows * cell.height + 2 * margin];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-size="14" font-family="'DejaVu Sans Mono',Menlo,'Liberation Mono',monospace">`,
    `<rect width="100%" height="100%" rx="8" fill="${look.back}"/>`,
    ...boxes,
    ...[...paths].map(([pen, path]) => `<path fill="none" ${pen} d="${path}"/>`),
    ...texts.map(
      ({ left, top, style, text }) => `<text x="${left}" y="${top + 13.5}" ${style}>${escaped(text)}</text>`,
    ),
    '</svg>\n',
  ].join('\n');
}
