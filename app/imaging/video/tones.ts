// HDR video in the tones of an ordinary photo, by ITU-R BT.2100 and BT.2087. Many builds of ffmpeg lack zscale.

/** In cd/m², as in BT.2408. */
const PAPER_WHITE = 203;
const SIGNAL = '(val/maxval)';
const ROOT = `pow(${SIGNAL},1/78.84375)`;

/** The light that a signal stands for, in cd/m², by ffprobe's name for PQ and for HLG. */
const LIGHT: Partial<Record<string, string>> = {
  smpte2084: `10000*pow(max(${ROOT}-0.8359375,0)/(18.8515625-18.6875*${ROOT}),1/0.1593017578125)`,
  'arib-std-b67': `1000*pow(if(lte(${SIGNAL},0.5),pow(${SIGNAL},2)/3,(exp((${SIGNAL}-0.55991073)/0.17883277)+0.28466892)/12),1.2)`,
};
const TO_BT709 =
  'colorchannelmixer=rr=1.6605:rg=-0.5876:rb=-0.0728:gr=-0.1246:gg=1.1329:gb=-0.0083:br=-0.0182:bg=-0.1006:bb=1.1187';

function eachChannel(value: string): string {
  return `lutrgb=${['r', 'g', 'b'].map((channel) => `${channel}='maxval*${value}'`).join(':')}`;
}

/** Filters for a stream with this transfer function. Highlights are rolled off, and not cut. */
export function toneFilters(transfer = ''): string[] {
  const light = LIGHT[transfer];
  return light
    ? ['format=rgb48', eachChannel(`tanh(${light}/${PAPER_WHITE})`), TO_BT709, eachChannel(`pow(${SIGNAL},1/2.4)`)]
    : [];
}
