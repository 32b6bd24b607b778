import { resolve } from 'node:path';
import { AV_LOG_QUIET } from 'node-av/constants';
import { FFmpegError, Log } from 'node-av/lib';

Log.setLevel(AV_LOG_QUIET);

/** Throws where an FFmpeg call failed through no fault of the user's file. */
export function check(status: number, action: string): void {
  FFmpegError.throwIfError(status, action);
}

/** A new frame, packet or filter graph, ready for use. */
export function allocated<T extends { alloc(): void }>(object: T): T {
  object.alloc();
  return object;
}

/** FFmpeg takes what precedes a colon for a protocol, unless one is named. */
export function fileUrl(path: string): string {
  return `file:${resolve(path)}`;
}
