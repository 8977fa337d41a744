// What ffmpeg may open, and how it tells of it.

/** These have an index, so decoding can begin anywhere. */
export const INDEXED = ['mov', 'matroska', 'avi', 'asf'];
/** These have no timestamps. */
export const RAW = ['h264', 'hevc', 'm4v', 'mpegvideo'];
/** These are sent without a pause, and their clock of 33 bits runs over. ffmpeg takes a step back in it for that. */
export const STREAMED = ['mpegts', 'mpeg'];
export const HALF_A_WRAP_SECONDS = 2 ** 32 / 90_000;
/** These can be read from any key frame's first byte, as if the file began there. */
export const HEADLESS = [...RAW, ...STREAMED, 'dhav'];
/** Rounding in ffmpeg's log and in a container's timestamps. */
export const SAME_TIME_MS = 2;
const FORMATS = [...INDEXED, ...RAW, ...STREAMED, 'dhav', 'ifv', 'flv', 'mxf'];

/** By default ffmpeg gives up after 5 s or 5 MB, and a recorder's first key frame may come later. */
const PATIENT = ['-analyzeduration', '60M', '-probesize', '50M'];

/** One local file, in a format that names no other. Playlists, scripts and addresses are shut out. */
export function onlyFile(path: string): string[] {
  return [...PATIENT, '-protocol_whitelist', 'file', '-format_whitelist', FORMATS.join(), '-i', `file:${path}`];
}

export const ONLY_PIPE = ['-protocol_whitelist', 'pipe', '-format_whitelist', FORMATS.join(), '-i', 'pipe:0'];

/** ffmpeg's message without the addresses and paths that differ from run to run. */
export function tidied(line: string): string {
  return line.replace(/^(\[[^\]]*\] ?)*(file:.*: )?/, '').trim();
}
