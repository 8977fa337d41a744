import { Command } from 'commander';

export const video = new Command('video').description('take a frame out of a video, or search every frame of a span');
