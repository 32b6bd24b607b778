import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Reads small values from anywhere in a file of any size. Bytes outside the file read as 0. */
export class ByteReader implements Disposable {
  readonly size: number;
  readonly #descriptor: number;
  readonly #page = Buffer.alloc(4096);
  #pageStart = -Infinity;

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r');
    this.size = fstatSync(this.#descriptor).size;
  }

  byte(at: number): number {
    if (at < 0 || at >= this.size) return 0;
    if (at < this.#pageStart || at >= this.#pageStart + this.#page.length) {
      readSync(this.#descriptor, this.#page, { position: at });
      this.#pageStart = at;
    }
    return this.#page[at - this.#pageStart];
  }

  bigEndian(at: number, length: number): number {
    return this.#bytes(at, length).reduce((value, byte) => value * 256 + byte, 0);
  }

  littleEndian(at: number, length: number): number {
    return this.#bytes(at, length).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  text(at: number, length: number): string {
    return String.fromCharCode(...this.#bytes(at, length));
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }

  #bytes(at: number, length: number): number[] {
    return Array.from({ length }, (_, index) => this.byte(at + index));
  }
}
